use crate::support::*;
use plumb64::formats::records::encode;

/// The decompilations' types, big-endian as on the console.
const TYPES: &str = "#pragma scalar_storage_order big-endian
typedef struct { short x, y, z; } Vec3s;
typedef struct { unsigned short type; union { unsigned short vtxData[3]; struct { unsigned short a, b, c; }; }; Vec3s normal; short dist; } CollisionPoly;
typedef struct { unsigned data[2]; } SurfaceType;
typedef struct { short xMin, ySurface, zMin, xLength, zLength; unsigned properties; } WaterBox;
#pragma scalar_storage_order default
typedef struct { Vec3s min, max; unsigned short numVertices; Vec3s* vtxList; unsigned short numPolygons; CollisionPoly* polyList;
    SurfaceType* surfaceTypeList; void* bgCamList; unsigned short numWaterBoxes; WaterBox* waterBoxes; } CollisionHeader;
";

const MAIN: &str = "#include <stdio.h>\n#include \"yard.c\"
int main(void) {
    CollisionHeader* h = &yard_collisionHeader;
    fwrite(h, 12, 1, stdout);
    fwrite(h->vtxList, 6, h->numVertices, stdout);
    fwrite(h->polyList, 16, h->numPolygons, stdout);
    fwrite(h->surfaceTypeList, sizeof yard_polygonTypes, 1, stdout);
    fwrite(h->waterBoxes, 16, h->numWaterBoxes, stdout);
}";

#[test]
#[ignore = "needs gcc"]
fn exported_c_compiles_to_the_original_bytes() {
    for name in ["oot-courtyard-broken", "oot-jumble"] {
        let (sandbox, image) = (Sandbox::new(), ram(name));
        sandbox.ok(&format!("export yard.c --file @{name}.ram.gz"));
        sandbox.write("bgcheck.h", TYPES);
        sandbox.write("main.c", MAIN);
        let built = ran(sandbox.tool("gcc").args(words("-Werror -Wno-scalar-storage-order main.c -o print")));
        assert_eq!(built.code, 0, "{built:?}");
        let scene = scene_of(&image);
        let arrays =
            [(scene.context.header.0, encode(&[[0i16; 3]; 2]))].into_iter().chain(scene.header.arrays(&scene.mesh));
        let original: Vec<u8> =
            arrays.flat_map(|(at, bytes)| image[at as usize & 0xFF_FFFF..][..bytes.len()].to_vec()).collect();
        assert!(output(&mut sandbox.tool(sandbox.path("print"))).stdout == original, "{name}");
    }
}

#[test]
#[ignore = "needs gcc"]
fn exported_c_builds_as_c89_with_and_without_has_include() {
    const TYPES: &str = "#define COLPOLY_SNORMAL(x) x\n\
        typedef struct { short x, y, z; } Vec3s;\n\
        typedef struct { unsigned short type, vertices[3]; Vec3s normal; short dist; } CollisionPoly;\n\
        typedef struct { unsigned data[2]; } SurfaceType;\n\
        typedef struct { short box[5]; unsigned properties; } WaterBox;\n\
        typedef struct { Vec3s min, max; short a; Vec3s* b; short c; CollisionPoly* d; SurfaceType* e; void* f;\n\
        short g; WaterBox* h; } CollisionHeader;\n";
    let sandbox = Sandbox::new();
    sandbox.ok("export scene.c --file @scenes/courtyard.zscene");
    sandbox.write("like-ido.c", sandbox.text("scene.c").replace("__has_include", "not_in_this_compiler"));
    sandbox.write("oot/bgcheck.h", TYPES);
    sandbox.write("mm/z64bgcheck.h", TYPES);
    for build in [
        "scene.c -Ioot",
        "scene.c -Imm",
        "like-ido.c -Ioot",
        "like-ido.c -Imm -DMM_VERSION=1",
        "like-ido.c -include mm/z64bgcheck.h",
    ] {
        let built = ran(sandbox.tool("gcc").args(words(&format!("-std=c89 -pedantic -Werror -fsyntax-only {build}"))));
        assert_eq!(built.code, 0, "{build}: {built:?}");
    }
}
