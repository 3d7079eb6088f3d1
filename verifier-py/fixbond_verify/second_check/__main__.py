from .answer_line import answer_line
from .serve import serve

serve(answer_line)
