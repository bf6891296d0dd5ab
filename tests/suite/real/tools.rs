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

/// Runs in the page after its own script, and leaves its findings in the title.
const PROBE: &str = "<script>
const svg = document.querySelector('figure svg'), width = svg.viewBox.baseVal.width;
document.querySelector('.spot .pin').dispatchEvent(new MouseEvent('click', { bubbles: true }));
svg.dispatchEvent(new WheelEvent('wheel', { deltaY: -1, clientX: 300, clientY: 400 }));
document.title = ['pins', document.querySelectorAll('.spot .pin').length, 'chosen', document.querySelectorAll('.chosen:not(.blamed)').length,
  'zoomed', svg.viewBox.baseVal.width < width, 'images', document.images.length, document.querySelector('.note').textContent.length].join(' ');
</script></body>";

#[test]
#[ignore = "needs chromium"]
fn the_report_works_in_a_browser() {
    let sandbox = Sandbox::new();
    crate::playtest::two_logs(&sandbox);
    sandbox.ok("report ann.plog bo.plog --output page.html");
    assert_eq!(title_after(&sandbox, PROBE), "pins 4 chosen 3 zoomed true images 0 38");
}

/// Sets the menus in turn, and notes the causes, incidents, pins and builds that can then be seen.
const FILTER_PROBE: &str = "<script>
const seen = (what) => [...document.querySelectorAll(what)].filter((part) => part instanceof SVGElement
  ? getComputedStyle(part).display !== 'none' : part.checkVisibility());
const after = (choices) => {
  for (const key of ['tester', 'kind', 'build']) {
    const menu = document.getElementById(key);
    menu.selectedIndex = [...menu.options].findIndex((option) => option.text.includes(choices[key] ?? 'all'));
    menu.dispatchEvent(new Event('change'));
  }
  const counts = ['#causes article', 'li', '.spot', 'section'].map((what) => seen(what).length);
  return counts.join(' ') + ' ' + (seen('.count, #nothing')[0].textContent);
};
const build = document.getElementById('build').options[1].text;
document.title = [{}, { tester: 'Ann' }, { tester: '>Bo</' }, { kind: 'wall-clip' }, { build }, { tester: '>Bo</', kind: 'mark' }, {}]
  .map(after).join('; ');
</script></body>";

#[test]
#[ignore = "needs chromium"]
fn the_reports_filters_work_in_a_browser() {
    let sandbox = crate::causes::yard_logs();
    crate::causes::two_testers(&sandbox);
    sandbox.ok("report a.plog b.plog c.plog yard-other-build.plog --output page.html");
    let expected = [
        "4 7 7 4 2 testers, 2 incidents",
        "3 5 5 4 1 tester, 1 incident",
        "1 1 1 4 1 tester, 1 incident",
        "1 3 3 4 1 tester, 3 incidents",
        "3 6 6 1 2 testers, 2 incidents",
        "0 0 0 4 No incidents.",
        "4 7 7 4 2 testers, 2 incidents",
    ];
    assert_eq!(title_after(&sandbox, FILTER_PROBE), expected.join("; "));
}

/// The title of `page.html` once `probe` has run in it.
fn title_after(sandbox: &Sandbox, probe: &str) -> String {
    sandbox.write("probed.html", sandbox.text("page.html").replace("</body>", probe));
    let mut browser = sandbox.tool("chromium");
    browser.args(words("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"));
    browser.args(words("--disable-sync --user-data-dir=profile --enable-logging=stderr --dump-dom"));
    // Chromium refuses to start as root with its sandbox.
    browser.args((ran(sandbox.tool("id").arg("-u")).out.trim() == "0").then_some("--no-sandbox"));
    let shown = ran(browser.arg(format!("file://{}", sandbox.path("probed.html").display())));
    assert!(!shown.err.contains("CONSOLE"), "{}", shown.err);
    shown.out.split("<title>").nth(1).unwrap().split("</title>").next().unwrap().to_owned()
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
