title: A target that is only needed, and never listed, is called a cycle
