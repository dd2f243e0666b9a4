"""`gec-grpc model`."""

from argparse import Namespace

from gec_grpc.tagging.manifest import MANIFEST_FILE, SHIPPED_MODELS, read_manifest


def run(arguments: Namespace) -> int:
    shipped = sorted(path.parent for path in SHIPPED_MODELS.glob(f"*/{MANIFEST_FILE}"))
    for folder in arguments.folders or shipped:
        manifest = read_manifest(folder)
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        fields = (
            manifest.version,
            manifest.kind,
            manifest.language,
            f"{size / 1e6:.0f} MB",
            folder,
        )
        print(*fields, sep="\t")
    return 0
