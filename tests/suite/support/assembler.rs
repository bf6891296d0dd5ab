//! The few MIPS instructions that the test cartridges are made of.

#[derive(Clone, Copy)]
pub struct Register(u32);

pub const ZERO: Register = Register(0);
/// Free for any use. [`Assembler::store_constant`] overwrites the first two.
pub const T: [Register; 8] =
    [Register(8), Register(9), Register(10), Register(11), Register(12), Register(13), Register(14), Register(15)];

#[derive(Clone, Copy)]
pub enum Condition {
    Equal(Register, Register),
    Unequal(Register, Register),
}

/// The place of an instruction.
#[derive(Clone, Copy)]
pub struct Label(usize);

#[derive(Default)]
pub struct Assembler(Vec<u32>);

/// The same memory, as the processor reaches it past its cache.
pub const fn uncached(address: u32) -> u32 {
    address | 0xA000_0000
}

impl Assembler {
    pub fn words(&self) -> &[u32] {
        &self.0
    }

    pub fn here(&self) -> Label {
        Label(self.0.len())
    }

    fn with_immediate(&mut self, opcode: u32, source: Register, target: Register, immediate: u32) {
        self.0.push(opcode << 26 | source.0 << 21 | target.0 << 16 | immediate & 0xFFFF);
    }

    fn with_registers(&mut self, function: u32, target: Register, other: Register) {
        self.0.push(target.0 << 21 | other.0 << 16 | target.0 << 11 | function);
    }

    pub fn constant(&mut self, target: Register, value: u32) {
        self.with_immediate(0x0F, ZERO, target, value >> 16);
        self.with_immediate(0x0D, target, target, value);
    }

    pub fn load(&mut self, target: Register, base: Register, offset: u32) {
        self.with_immediate(0x23, base, target, offset);
    }

    pub fn load_byte(&mut self, target: Register, base: Register, offset: u32) {
        self.with_immediate(0x24, base, target, offset);
    }

    pub fn store(&mut self, value: Register, base: Register, offset: u32) {
        self.with_immediate(0x2B, base, value, offset);
    }

    pub fn store_constant(&mut self, address: u32, value: u32) {
        self.constant(T[0], address);
        self.constant(T[1], value);
        self.store(T[1], T[0], 0);
    }

    pub fn add_constant(&mut self, target: Register, amount: i16) {
        self.with_immediate(0x09, target, target, amount as u32);
    }

    pub fn add(&mut self, target: Register, other: Register) {
        self.with_registers(0x21, target, other);
    }

    pub fn and(&mut self, target: Register, other: Register) {
        self.with_registers(0x24, target, other);
    }

    pub fn xor(&mut self, target: Register, other: Register) {
        self.with_registers(0x26, target, other);
    }

    pub fn branch(&mut self, condition: Condition, to: Label) {
        let distance = (to.0 as i32 - self.0.len() as i32 - 1) as u32;
        match condition {
            Condition::Equal(a, b) => self.with_immediate(4, a, b, distance),
            Condition::Unequal(a, b) => self.with_immediate(5, a, b, distance),
        }
        // The delay slot.
        self.0.push(0);
    }

    pub fn jump(&mut self, to: Label) {
        self.branch(Condition::Equal(ZERO, ZERO), to);
    }

    pub fn unless(&mut self, condition: Condition, body: impl FnOnce(&mut Self)) {
        let branch = self.here();
        self.branch(condition, Label(branch.0 + 1));
        body(self);
        self.0[branch.0] |= (self.0.len() - branch.0 - 1) as u32;
    }
}
