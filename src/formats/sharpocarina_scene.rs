//! The XML in which SharpOcarina saves a scene, as far as it says which model is the collision.

pub struct CollisionModel {
    /// With `/` between its parts. It may be a path of the author's own machine.
    pub path: String,
    pub scale: Option<f64>,
}

/// `None` for any other XML, and for a scene that has no collision yet.
pub fn collision_model(xml: &str) -> Option<CollisionModel> {
    let (_, scene) = xml.split_once("<ZScene")?;
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")];
    let mut path = first_element(scene, "CollisionFilename")?.replace('\\', "/");
    for (entity, character) in entities {
        path = path.replace(entity, character);
    }
    let scale = first_element(scene, "Scale").and_then(|text| text.parse::<f64>().ok());
    Some(CollisionModel { path, scale: scale.filter(|scale| scale.is_finite() && *scale > 0.0) })
}

/// The scene's own elements come before those of the scenes that it holds as alternate headers.
fn first_element<'a>(xml: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = xml.split_once(&format!("<{name}>"))?;
    let (content, _) = rest.split_once('<')?;
    Some(content.trim()).filter(|content| !content.is_empty())
}
