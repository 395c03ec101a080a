//! Short names for the few Cranelift instructions that regions are made of.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, Function, InstBuilder, MemFlagsData, SigRef, Signature, Value,
};
use cranelift_codegen::isa::CallConv;

pub const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// What code generation needs to know of the platform.
#[derive(Clone, Copy)]
pub struct Target {
    pub calls_rust: CallConv,
}

/// The signature of a function that takes this many words, and gives one.
pub fn signature(convention: CallConv, words: usize) -> Signature {
    let word = AbiParam::new(I64);
    Signature { params: vec![word; words], returns: vec![word], call_conv: convention }
}

/// Appends instructions on 64-bit words to one block at a time.
pub struct Asm<'f> {
    pub cursor: FuncCursor<'f>,
}

impl<'f> Asm<'f> {
    /// Starts a function, and gives its parameters.
    pub fn start(function: &'f mut Function, signature: Signature) -> (Asm<'f>, Vec<Value>) {
        let count = signature.params.len();
        function.signature = signature;
        let mut asm = Asm { cursor: FuncCursor::new(function) };
        let (entry, parameters) = asm.block_with(count);
        asm.enter(entry);
        (asm, parameters)
    }

    pub fn ins(&mut self) -> impl InstBuilder<'_> {
        self.cursor.ins()
    }

    pub fn block(&mut self) -> Block {
        let block = self.cursor.func.dfg.make_block();
        self.cursor.func.layout.append_block(block);
        block
    }

    pub fn block_with(&mut self, parameters: usize) -> (Block, Vec<Value>) {
        let block = self.block();
        (block, (0..parameters).map(|_| self.parameter(block)).collect())
    }

    pub fn parameter(&mut self, block: Block) -> Value {
        self.cursor.func.dfg.append_block_param(block, I64)
    }

    /// Moves a block out of the way of the others.
    pub fn chill(&mut self, block: Block) {
        self.cursor.func.layout.set_cold(block);
    }

    pub fn enter(&mut self, block: Block) {
        self.cursor.goto_bottom(block);
    }

    pub fn current(&self) -> Block {
        self.cursor.current_block().expect("a block to append to")
    }

    pub fn import(&mut self, signature: Signature) -> SigRef {
        self.cursor.func.import_signature(signature)
    }

    pub fn word(&mut self, word: i64) -> Value {
        self.ins().iconst(I64, word)
    }

    pub fn address<T>(&mut self, pointer: *const T) -> Value {
        self.word(pointer.expose_provenance() as i64)
    }

    pub fn add(&mut self, value: Value, constant: i64) -> Value {
        if constant == 0 { value } else { self.ins().iadd_imm_s(value, constant) }
    }

    pub fn and(&mut self, value: Value, mask: i64) -> Value {
        self.ins().band_imm_s(value, mask)
    }

    pub fn both(&mut self, first: Value, second: Value) -> Value {
        self.ins().band(first, second)
    }

    pub fn test(&mut self, condition: IntCC, value: Value, constant: i64) -> Value {
        self.ins().icmp_imm_s(condition, value, constant)
    }

    pub fn load(&mut self, address: Value, offset: i64) -> Value {
        self.ins().load(I64, TRUSTED, address, offset as i32)
    }

    pub fn store(&mut self, address: Value, offset: i64, value: Value) {
        self.ins().store(TRUSTED, value, address, offset as i32);
    }

    pub fn jump(&mut self, block: Block, arguments: &[Value]) {
        self.ins().jump(block, &block_arguments(arguments));
    }

    /// Goes to `block` if the condition is not zero, and otherwise on, in a new block.
    pub fn jump_if(&mut self, condition: Value, block: Block, arguments: &[Value]) {
        let next = self.block();
        self.ins().brif(condition, block, &block_arguments(arguments), next, &[]);
        self.enter(next);
    }

    /// Goes to `block` if the condition is zero, and otherwise on, in a new block.
    pub fn jump_unless(&mut self, condition: Value, block: Block, arguments: &[Value]) {
        let next = self.block();
        self.ins().brif(condition, next, &[], block, &block_arguments(arguments));
        self.enter(next);
    }
}

fn block_arguments(values: &[Value]) -> smallvec::SmallVec<BlockArg, 8> {
    values.iter().map(|&value| value.into()).collect()
}
