channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - numpy=2.4.6
  - onnx=1.22.0
  - onnxruntime=1.26.0
  - pillow=12.3.0
  - pytorch-cpu=2.13.0
  - selenium=4.51.0
  - timm=1.0.27
