version: v2
modules:
  - path: proto
lint:
  use: [STANDARD]
  except:
    # The zero values are real defaults, and a stream's items are the unary call's messages.
    - ENUM_ZERO_VALUE_SUFFIX
    - RPC_REQUEST_RESPONSE_UNIQUE
    - RPC_REQUEST_STANDARD_NAME
    - RPC_RESPONSE_STANDARD_NAME
breaking:
  use: [FILE]
