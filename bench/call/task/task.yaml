title: Small calls across the bridge
