title: A small task
