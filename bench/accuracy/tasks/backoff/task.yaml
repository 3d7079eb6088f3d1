title: retry() pauses after its last attempt, and loses the cause
