probePort: 9
