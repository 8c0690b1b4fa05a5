apiVersion: v2
name: store
description: One server with a volume and a password.
version: 0.9.2
