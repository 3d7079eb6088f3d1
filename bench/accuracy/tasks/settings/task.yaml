title: A hash sign inside quotes starts a comment
