apiVersion: v2
name: site
version: 0.1.0
