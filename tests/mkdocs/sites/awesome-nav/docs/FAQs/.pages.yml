hide: true
