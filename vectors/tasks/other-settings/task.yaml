title: Another task
