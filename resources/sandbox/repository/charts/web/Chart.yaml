apiVersion: v2
name: web
description: A stateless HTTP service.
version: 1.4.0
