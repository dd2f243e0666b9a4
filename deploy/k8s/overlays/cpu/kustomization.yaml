# Gateways that run the models themselves, scaled on CPU.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: gec
resources:
  - ../../base
  - autoscaler.yaml
