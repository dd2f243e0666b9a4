from gec_grpc.backends.triton_model import TritonPythonModel

__all__ = ["TritonPythonModel"]
