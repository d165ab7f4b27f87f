# Runs the models on one NVIDIA GPU.
services:
  taletorium:
    build:
      args:
        TORCH: cu130
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
