"""Writes every model, the material library and the maps."""

import argparse
from pathlib import Path

from . import boat, house, jetty, lighthouse, quay, rocks, sailboat, shelter, ship, textures, wavefront


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m scripts.models", description=__doc__)
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[2] / "assets")
    folder: Path = parser.parse_args().output
    folder.mkdir(parents=True, exist_ok=True)

    # Each model with the most triangles that it may have.
    models = {
        "boat": (boat.build(), 3200),
        "sailboat": (sailboat.build(), 3200),
        "ship": (ship.build(), 6000),
        "lighthouse": (lighthouse.build(), 6000),
        "jetty": (jetty.build(), 3200),
        "rock_a": (rocks.split_boulder(), 700),
        "rock_b": (rocks.bedded_slabs(), 700),
        "rock_c": (rocks.crag(), 700),
        "quay": (quay.build(), 6000),
        "shelter": (shelter.build(), 3200),
        "house": (house.build(), 6000),
    }
    for name, (mesh, budget) in models.items():
        low, high = mesh.bounds()
        print(f"{name}: {mesh.triangles} triangles, {low.round(2)} to {high.round(2)}")
        if mesh.triangles > budget:
            raise SystemExit(f"{name} is over its budget of {budget} triangles")
        wavefront.write(mesh, folder, name)
    textures.write_all(folder)


if __name__ == "__main__":
    main()
