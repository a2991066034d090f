"""Prints the layer tree of an OpenRaster file as pyora reads it, and saves pyora's own composite of the layers."""

import sys

import pyora


def written(group: pyora.Group) -> str:
    return " ".join(
        f"{child.name}[{written(child)}]" if child.type == pyora.TYPE_GROUP else child.name for child in group.children
    )


project = pyora.Project.load(sys.argv[1])
print(written(project.root))
project.get_image_data(use_original=False).save(sys.argv[2])
