gcc: {versions: [12.3.0, 13.2.0]}
