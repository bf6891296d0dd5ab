//! The display lists of a frame of our own: a camera, a plain model for the room, and calls of the room's lists.

use super::xvfb::{Colour, HEIGHT, WIDTH};
use glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use glam::{Mat4, Vec3};
use plumb64::Vertex;
use plumb64::formats::records::{halves, words};

pub type Command = [u32; 2];

pub const CALL: u32 = 0xDE00_0000;
pub const RETURN: Command = [0xDF00_0000, 0];
const WAIT: Command = [0xE700_0000, 0];
const SET_COLOUR_IMAGE: u32 = 0xFF10_013F;
const SET_FILL_COLOUR: u32 = 0xF700_0000;

/// Render modes.
pub const OPAQUE: u32 = 0x0055_2078;
pub const ON_SURFACE: u32 = 0x0050_4DD8;
pub const THROUGH_WALLS: u32 = 0x0050_4240;

/// What the games have set when they call a room's lists: texture, lights, fog, two cycles and no backs.
const GAME_STATE: [Command; 5] = [
    WAIT,
    [0xD700_0002, 0xFFFF_FFFF],
    [0xFC12_7E03, 0xFF0F_F3FF],
    [0xEF18_2C10, 0xC811_2078],
    [0xD900_0000, 0x0023_0405],
];

/// The last rows of the screen, which show a frame's number as a colour.
pub const STAMP_ROWS: usize = 8;

#[derive(Clone, Copy)]
pub struct Camera {
    pub eye: Vertex,
    pub target: Vertex,
}

fn vector(point: Vertex) -> Vec3 {
    Vec3::from(point.map(f32::from))
}

impl Camera {
    fn matrix(self) -> Mat4 {
        perspective(60f32.to_radians(), 4.0 / 3.0, 10.0, 12800.0)
            * look_at_mat4(vector(self.eye), vector(self.target), Vec3::Y)
    }

    /// The pixel at which a point of the world is seen.
    pub fn pixel_of(self, point: Vertex) -> [usize; 2] {
        let seen = self.matrix().project_point3(vector(point));
        assert!(seen.abs().max_element() < 1.0, "{point:?} is out of view");
        [((1.0 + seen.x) / 2.0 * WIDTH as f32) as usize, ((1.0 - seen.y) / 2.0 * HEIGHT as f32) as usize]
    }
}

/// Four corners, anticlockwise from the front.
pub struct Quad {
    pub corners: [Vertex; 4],
    pub colour: Colour,
    pub alpha: u8,
}

/// Bytes on their way to an address in RDRAM.
pub struct Layout {
    pub start: u32,
    pub bytes: Vec<u8>,
}

pub struct Frame {
    pub list: u32,
    pub colour_image: u32,
    /// Where the opaque lists' calls are to be written each frame, and where the translucent ones'.
    pub calls: [u32; 2],
    /// The colour of the stamp: two pixels of 16 bits.
    pub stamp: u32,
}

impl Layout {
    /// Returns the address of the bytes.
    pub fn add(&mut self, bytes: &[u8]) -> u32 {
        self.bytes.resize(self.bytes.len().next_multiple_of(64), 0);
        let address = self.start + self.bytes.len() as u32;
        self.bytes.extend(bytes);
        address
    }

    fn add_list(&mut self, commands: &[Command]) -> u32 {
        self.add(&words(commands.as_flattened()))
    }

    /// The whole parts of all sixteen elements come first, and then their fractions.
    fn add_matrix(&mut self, matrix: Mat4) -> u32 {
        let fixed = matrix.to_cols_array().map(|element| (element * 65536.0).round() as i32);
        let parts = [fixed.map(|element| (element >> 16) as i16), fixed.map(|element| element as i16)];
        self.add(&halves(parts.as_flattened()).collect::<Vec<u8>>())
    }

    /// A list that draws the fronts of the quads in a render mode.
    pub fn add_quads(&mut self, mode: u32, quads: &[Quad]) -> u32 {
        let mut list =
            vec![WAIT, [0xD700_0000, 0], [0xD900_0000, 0x0020_0405], [0xFCFF_FFFF, 0xFFFE_793C], [0xEF08_2C10, mode]];
        for quad in quads {
            let mut vertices = Vec::new();
            for [x, y, z] in quad.corners {
                vertices.extend(halves(&[x, y, z, 0, 0, 0]));
                vertices.extend(quad.colour);
                vertices.push(quad.alpha);
            }
            list.push([0x0100_4008, self.add(&vertices)]);
            list.push([0x0600_0204, 0x0000_0406]);
        }
        list.extend(GAME_STATE);
        list.push(RETURN);
        self.add_list(&list)
    }

    /// The sky is black.
    pub fn add_frame(&mut self, camera: Camera, room_file: u32) -> Frame {
        let [colour_image, depth_image] = [(); 2].map(|()| self.add(&vec![0; 320 * 240 * 2]));
        let calls = [(); 2].map(|()| self.add_list(&[RETURN; 256]));
        let viewport = self.add(&halves(&[640, 480, 511, 0, 640, 480, 511, 0]).collect::<Vec<u8>>());
        let projection = self.add_matrix(camera.matrix());
        let model = self.add_matrix(Mat4::IDENTITY);
        let stamp_colour = self.add_list(&[[SET_FILL_COLOUR, 0], RETURN]);

        let segments = [[0xDB06_0000, 0], [0xDB06_000C, room_file]];
        let scissor = [0xED00_0000, (320 * 4) << 12 | (240 * 4)];
        let fill_mode = [0xEF30_0000, 0];
        let fill_from_row = |row: u32| [0xF600_0000 | (319 * 4) << 12 | (239 * 4), row * 4];
        let clear = |image, colour| [WAIT, [SET_COLOUR_IMAGE, image], [SET_FILL_COLOUR, colour], fill_from_row(0)];
        let stamp_row = (HEIGHT - STAMP_ROWS) * 240 / HEIGHT;
        let finish = [0xE900_0000, 0];
        let list = [
            &segments[..],
            &[scissor, [0xFE00_0000, depth_image], fill_mode],
            &clear(depth_image, 0xFFFC_FFFC),
            &clear(colour_image, 0x0001_0001),
            &[[0xDC08_0008, viewport], [0xDA38_0007, projection], [0xDA38_0003, model]],
            &GAME_STATE,
            &[[CALL, calls[0]]],
            &GAME_STATE,
            &[[CALL, calls[1]]],
            &[WAIT, fill_mode, [CALL, stamp_colour], fill_from_row(stamp_row as u32)],
            &[finish, RETURN],
        ];
        Frame { list: self.add_list(&list.concat()), colour_image, calls, stamp: stamp_colour + 4 }
    }
}
