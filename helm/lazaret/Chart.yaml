apiVersion: v2
name: lazaret
description: Change data capture and event intake with an auditable quarantine
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.25.0-0"
