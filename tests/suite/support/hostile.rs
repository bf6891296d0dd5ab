//! Files past each stated limit.

use super::{C, Sandbox};
use plumb64::formats::image;

/// Each file with the cause that its refusal names.
pub fn files(sandbox: &Sandbox) -> Vec<(&'static str, &'static str)> {
    std::fs::File::create(sandbox.path("huge")).unwrap().set_len(1 << 30).unwrap();
    let doubling: String = (0..30).map(|n| format!("#define M{n} M{0}, M{0}\n", n + 1)).collect();
    let files: [(&str, Vec<u8>, &str); 10] = [
        ("includes.c", "#include \"none.c\"\n".repeat(1 << 20).into(), "number more than 1024"),
        ("bomb.gz", image::gzip(&[0; 1 << 20]).repeat(1024), "limit of 128 MiB"),
        ("long.c", vec![b' '; 33 << 20], "limit of 32 MiB"),
        ("brackets.c", C.replace("-20", &"(".repeat(100_000)).into(), "nests more than 64"),
        (
            "braces.c",
            C.replace("-20", &format!("{}0{}", "{".repeat(100_000), "}".repeat(100_000))).into(),
            "nests more than 64",
        ),
        ("self.c", "Vec3s v[] = {\n#include \"self.c\"\n};".into(), "includes nest more than 16"),
        ("macros.c", format!("{doubling}{}", C.replace("-20", "M0")).into(), "past the limit"),
        ("faces.obj", format!("v 0 0 0\nv 0 0 1\nv 1 0 0\n{}", "f 1 2 3\n".repeat(1 << 20)).into(), "32767 triangles"),
        ("ring.obj", format!("v 0 0 0\nf{}", " 1".repeat(1 << 20)).into(), "3 to 256 corners"),
        ("empty", Vec::new(), "is empty"),
    ];
    std::fs::create_dir_all(sandbox.path("folder")).unwrap();
    files.iter().for_each(|(name, bytes, _)| sandbox.write(name, bytes));
    files
        .iter()
        .map(|&(name, _, cause)| (name, cause))
        .chain([("huge", "limit of 128 MiB"), ("folder", "nothing was checked")])
        .collect()
}
