//! Limit checks, write barriers and conditional raises: a test in line, and the rest after the function.
//!
//! The sequences are those of `docs/runtime.md`. They come after register allocation, as their stubs keep every
//! register: the allocator sees one instruction, and no branch.

use super::Emitter;
use crate::layout::{DEFAULT_TAG, Encoded};
use crate::mir::Constant;
use crate::routine::{FrameLayout, Runtime, Symbol};
use crate::target::{Condition, Encode, Label, Memory, Operand, Target};
use rustc_hash::FxHashMap;
use smelt_sml_regalloc::{Inst, Reg};
use smelt_sml_runtime::abi::{self, state};
use smelt_sml_ssa::ir::{Comparison, Pos, Width};

const WATCHED: u8 = abi::WATCHED as u8;
const CARDED: u8 = abi::CARDED as u8;

#[derive(Default)]
pub(super) struct SlowPaths {
    paths: Vec<SlowPath>,
    /// Raises of one exception at one position and frame size share their code.
    raises: FxHashMap<(Encoded, Option<Bounds>, Pos, Option<u32>), Label>,
}

/// The operands of a check that has failed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Bounds {
    pub width: Width,
    pub index: Operand,
    pub length: Operand,
}

struct SlowPath {
    start: Label,
    frame: Option<u32>,
    work: Work,
}

enum Work {
    Collect {
        inst: Inst,
        pos: Pos,
        bytes: u32,
        back: Label,
    },
    Remember {
        object: Memory,
        back: Label,
    },
    MarkCard {
        sequence: Reg,
        index: Index,
        again: Label,
        back: Label,
    },
    Raise {
        exception: Encoded,
        bounds: Option<Bounds>,
        pos: Pos,
    },
}

/// Of the element that was stored.
#[derive(Clone, Copy)]
enum Index {
    Known(i32),
    In { reg: Reg, temporary: Reg },
}

impl<T: Target> Emitter<'_, T> {
    pub(super) fn limit_check(&mut self, inst: Inst, pos: Pos, bytes: u32, temporary: &[Operand]) {
        let mut frontier = T::REGISTERS.frontier;
        if let [temporary] = *temporary {
            self.asm
                .address(temporary.reg(), Memory::at(frontier, (bytes - abi::RESERVE) as i32));
            frontier = temporary.reg();
        }
        let has_room = self
            .asm
            .compare(Comparison::LessEqualUnsigned, frontier, self.worker_field(state::LIMIT));
        self.detour(has_room.negated(), |back| Work::Collect { inst, pos, bytes, back });
    }

    pub(super) fn barrier(&mut self, header: Memory, tag: u8) {
        let (is_watched, object) = (self.asm.test_bits(header, WATCHED), header.plus(tag.into()));
        self.detour(is_watched, |back| Work::Remember { object, back });
    }

    pub(super) fn sequence_barrier(&mut self, operands: &[Operand]) {
        let (sequence, index) = match *operands {
            [sequence, Operand::Imm(index)] => (sequence.reg(), Index::Known(index)),
            [sequence, index, temporary] => (
                sequence.reg(),
                Index::In {
                    reg: index.reg(),
                    temporary: temporary.reg(),
                },
            ),
            _ => unreachable!("a variable index comes with a temporary"),
        };
        let again = self.here();
        let is_old = self.asm.test_bits(header_of(sequence), WATCHED | CARDED);
        self.detour(is_old, |back| Work::MarkCard {
            sequence,
            index,
            again,
            back,
        });
    }

    pub(super) fn raise_if(&mut self, condition: T::Condition, exception: Encoded, bounds: Option<Bounds>, pos: Pos) {
        let SlowPaths { paths, raises } = &mut self.slow_paths;
        let start = *raises.entry((exception, bounds, pos, self.frame)).or_insert_with(|| {
            let start = self.asm.label();
            paths.push(SlowPath {
                start,
                frame: self.frame,
                work: Work::Raise { exception, bounds, pos },
            });
            start
        });
        self.asm.jump_if(condition, start);
    }

    /// Branches to a slow path, which is given the label to come back to.
    fn detour(&mut self, condition: T::Condition, work: impl FnOnce(Label) -> Work) {
        let start = self.asm.label();
        self.asm.jump_if(condition, start);
        let work = work(self.here());
        self.slow_paths.paths.push(SlowPath {
            start,
            frame: self.frame,
            work,
        });
    }

    pub(super) fn emit_slow_paths(&mut self) {
        let mut paths = std::mem::take(&mut self.slow_paths.paths);
        // Fewer changes of depth make a smaller unwind table.
        paths.sort_by_key(|path| path.frame != self.frame);
        for SlowPath { start, frame, work } in paths {
            self.asm.bind(start);
            self.assume_frame(frame);
            match work {
                Work::Collect { inst, pos, bytes, back } => {
                    self.note_position(pos);
                    if bytes > abi::RESERVE {
                        self.asm
                            .store_immediate(self.worker_field(state::REQUEST), bytes as i32, Width::W64);
                    }
                    self.prepare_to_call();
                    self.call(Runtime::Collect.into(), self.frame_layout(inst), pos);
                    self.change_frame(frame);
                    self.asm.jump(back);
                }
                Work::Remember { object, back } => {
                    self.remember(object);
                    self.asm.jump(back);
                }
                Work::MarkCard {
                    sequence,
                    index,
                    again,
                    back,
                } => {
                    let (first, is_watched) = (self.asm.label(), self.asm.test_bits(header_of(sequence), WATCHED));
                    self.asm.jump_if(is_watched, first);
                    // Another worker may have remembered a sequence without cards since the test in line.
                    if self.context.program.decls.forks {
                        let has_cards = self.asm.test_bits(header_of(sequence), CARDED);
                        self.asm.jump_if(has_cards.negated(), back);
                    }
                    self.mark_card(sequence, index);
                    self.asm.jump(back);
                    self.asm.bind(first);
                    self.remember(Memory::at(sequence, 0));
                    self.asm.jump(again);
                }
                Work::Raise { exception, bounds, pos } => {
                    self.note_position(pos);
                    let raiser = bounds.map_or(Symbol::Raiser(exception), |bounds| {
                        self.pass_bounds(bounds);
                        Symbol::IndexRaiser(exception, bounds.width)
                    });
                    self.prepare_to_call();
                    self.call(raiser, FrameLayout::without_roots(self.depth()), pos);
                }
            }
        }
    }

    /// At most one of the two is in memory.
    fn pass_bounds(&mut self, Bounds { width, index, length }: Bounds) {
        let ([for_index, for_length], spare) = (T::REGISTERS.bounds(), T::REGISTERS.stub_operand());
        let spared = Operand::Reg(spare, width.into());
        let moves: &[_] = match (length.mentions(for_index), index.mentions(for_length), index) {
            (false, ..) => &[(for_index, index), (for_length, length)],
            (_, false, _) => &[(for_length, length), (for_index, index)],
            (.., Operand::Mem(_)) => &[(spare, index), (for_length, length), (for_index, spared)],
            _ => &[(spare, length), (for_index, index), (for_length, spared)],
        };
        for &(to, from) in moves {
            match from {
                Operand::Reg(from, _) if from == to => {}
                Operand::Reg(from, _) => self.asm.copy(to, from, width.bytes() as u8),
                Operand::Mem(from) => self.asm.load(to, from, width.bytes() as u8),
                Operand::Imm(value) => self.asm.constant(to, Constant::word(width, value as u64), false),
            }
        }
    }

    /// Where there is no frame, makes an empty one for the return address.
    fn prepare_to_call(&mut self) {
        self.change_frame(Some(self.depth()));
    }

    fn remember(&mut self, object: Memory) {
        let frame = self.frame;
        self.prepare_to_call();
        self.asm.call_keeping_all(Runtime::Remember.into(), object);
        self.change_frame(frame);
    }

    /// Cards count down from the byte before the header.
    fn mark_card(&mut self, sequence: Reg, index: Index) {
        let card = match index {
            Index::Known(index) => header_of(sequence).plus(!(index >> abi::CARD_SHIFT)),
            Index::In { reg, temporary } => {
                self.asm.shifted_complement(temporary, reg, abi::CARD_SHIFT);
                Memory::At {
                    base: Some(sequence),
                    index: Some((temporary, 1)),
                    offset: -i32::from(DEFAULT_TAG),
                }
            }
        };
        self.asm.store_immediate(card, 1, Width::W8);
    }
}

fn header_of(sequence: Reg) -> Memory {
    Memory::at(sequence, -i32::from(DEFAULT_TAG))
}
