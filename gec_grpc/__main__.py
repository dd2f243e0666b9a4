from gec_grpc.cli.main import main

raise SystemExit(main())
