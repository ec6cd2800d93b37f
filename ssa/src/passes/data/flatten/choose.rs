//! Chooses the slots to flatten.
//!
//! Copying a narrow product costs about what passing a pointer does, so it is flat wherever it can be. A
//! wide one is flat only near where it is made, which keeps big records from being copied round the program.
//!
//! Copies join slots of one type only, so types are decided one at a time: inner ones first, so that a
//! product's width is known when its turn comes. A field that would make a type contain itself stays boxed.
//!
//! Workers may race on a mutable cell, and then read some of its words from one value and some from another. So the
//! fields of an indivisible type are never spread over one. A later run no longer sees where those fields came from, so
//! a product that takes them in becomes indivisible too.

use crate::analysis::Adjacency;
use crate::ir::*;
use crate::passes::slots::{Slot, Slots, Source, result_count};
use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};

/// The most fields of a narrow product, and of one that holds only words and reals.
const NARROW: usize = 3;
const NARROW_UNTRACED: usize = 4;
const WIDEST: usize = 32;
/// A type may wrap itself.
const MOST_WRAPPERS: usize = 8;

/// A list of slots that flattening makes longer, and how long it may get.
#[derive(Clone, Copy)]
struct Room {
    used: usize,
    limit: usize,
}

const PARAMS: usize = 20;
const RESULTS: usize = 8;
const FIELDS: usize = 32;
const ELEMENT_FIELDS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A block's parameter.
    Join,
    /// The result of a read from the heap, or a function's parameter: an object from elsewhere.
    Received,
    Other,
}

#[derive(Clone, Copy)]
struct Candidate {
    slot: Slot,
    data: DataId,
    /// An index into [`Chooser::rooms`].
    room: Option<u32>,
}

struct Chooser<'a> {
    slots: &'a Slots,
    types: &'a Types,
    exn: DataId,
    candidates: Vec<Candidate>,
    rooms: Vec<Room>,
    /// The candidates that are still flat.
    flat: EntitySet<Slot>,
    is_candidate: EntitySet<Slot>,
    roles: SecondaryMap<Slot, Option<Role>>,
    made_here: EntitySet<Slot>,
    may_be_null: EntitySet<DataId>,
    /// Copies between slots of product type, as `(from, to)`.
    copies: Vec<(Slot, Slot)>,
    /// Slots that must be boxed or flat together.
    ties: Vec<(Slot, Slot)>,
    needs_object: Vec<Slot>,
    /// The mutable fields, and the elements that are read as an array's.
    mutable: EntitySet<Slot>,
}

pub struct Choice {
    pub flat: EntitySet<Slot>,
    /// The products that a race must not mix, once those slots are flat.
    pub indivisible: Vec<DataId>,
}

pub fn choose(program: &Program, slots: &Slots) -> Choice {
    let mut chooser = Chooser {
        slots,
        types: &program.decls.types,
        exn: program.decls.exn,
        candidates: Vec::new(),
        rooms: Vec::new(),
        flat: EntitySet::new(),
        is_candidate: EntitySet::new(),
        roles: SecondaryMap::new(),
        made_here: EntitySet::new(),
        may_be_null: EntitySet::new(),
        copies: Vec::new(),
        ties: Vec::new(),
        needs_object: slots.pinned_from_outside(program),
        mutable: EntitySet::new(),
    };
    chooser.list_heap_candidates(&program.decls);
    program
        .funcs
        .iter()
        .for_each(|(id, func)| chooser.list_candidates(id, func));
    slots
        .each_block(program)
        .for_each(|(id, _, block)| chooser.list_constraints(program, id, block));
    chooser.decide()
}

/// The constructor of a product. One without fields is a constant, which other passes remove.
pub fn product_con(types: &Types, ty: Type) -> Option<ConId> {
    let Type::Data(data) = ty else { return None };
    types
        .sole_con(data)
        .filter(|&con| !types.datas[data].identity && !types.cons[con].fields.is_empty())
}

impl Chooser<'_> {
    fn add(&mut self, slot: Slot, ty: Type, room: Option<u32>, role: Role) {
        if let (Type::Data(data), Some(_)) = (ty, product_con(self.types, ty))
            && data != self.exn
        {
            self.candidates.push(Candidate { slot, data, room });
            self.flat.insert(slot);
            self.is_candidate.insert(slot);
            self.roles[slot] = Some(role);
        }
    }

    fn note_null(&mut self, value: Value) {
        if let Value::Null(Type::Data(data)) = value {
            self.may_be_null.insert(data);
        }
    }

    fn add_list(&mut self, list: impl ExactSizeIterator<Item = (Slot, Type)>, limit: usize, role: Role) {
        self.rooms.push(Room {
            used: list.len(),
            limit,
        });
        let room = Some(self.rooms.len() as u32 - 1);
        list.for_each(|(slot, ty)| self.add(slot, ty, room, role));
    }

    fn list_heap_candidates(&mut self, decls: &Decls) {
        let slots = self.slots;
        for (con, def) in &decls.types.cons {
            self.add_list(
                def.fields
                    .iter()
                    .enumerate()
                    .map(|(i, field)| (slots.field(con, i), field.ty)),
                FIELDS,
                Role::Other,
            );
        }
        for (seq, def) in &decls.types.seqs {
            self.add_list(
                def.fields
                    .iter()
                    .enumerate()
                    .map(|(i, &ty)| (slots.element(seq, i), ty)),
                ELEMENT_FIELDS,
                Role::Other,
            );
        }
        let constants = decls
            .statics
            .values()
            .flat_map(|object| slots.contents_of_static(object, &decls.types));
        constants.for_each(|(value, _)| self.note_null(value));
        decls
            .globals
            .iter()
            .for_each(|(global, &ty)| self.add(slots.global(global), ty, None, Role::Other));
    }

    fn list_candidates(&mut self, id: FuncId, func: &Func) {
        let slots = self.slots;
        let typed = |var: Var| (slots.var(id, var), func.var_types[var]);
        self.add_list(func.params().iter().map(|&param| typed(param)), PARAMS, Role::Received);
        let results = (0..result_count(func)).map(|index| slots.result(id, index));
        self.add_list(
            results.zip(func.results.as_deref().unwrap_or_default().iter().copied()),
            RESULTS,
            Role::Other,
        );
        for &block in &slots.blocks[id] {
            for (slot, ty) in func.blocks[block]
                .params
                .iter()
                .filter(|_| block != func.entry)
                .map(|&param| typed(param))
            {
                self.add(slot, ty, None, Role::Join);
            }
            for inst in &func.blocks[block].body {
                match (inst.op, inst.dest.map(typed)) {
                    (Op::New(_), Some((slot, _))) => _ = self.made_here.insert(slot),
                    (op, Some((slot, ty))) if slots.read_by(op).is_some() => self.add(slot, ty, None, Role::Received),
                    _ => {}
                }
            }
        }
    }

    fn list_constraints(&mut self, program: &Program, id: FuncId, block: &Block) {
        let slots = self.slots;
        for inst in &block.body {
            self.list_inst_constraints(program, id, inst);
        }
        block
            .exit
            .operands()
            .iter()
            .for_each(|&operand| self.note_null(operand));
        slots.copies_of_exit(program, id, &block.exit, &mut |from, to| self.note_copy(from, to));
        for (result, receiver) in slots.results_received(program, id, &block.exit) {
            self.tie(result, receiver);
        }
    }

    fn list_inst_constraints(&mut self, program: &Program, id: FuncId, inst: &Inst) {
        let (slots, func) = (self.slots, &program.funcs[id]);
        inst.args.iter().for_each(|&arg| self.note_null(arg));
        slots.pinned_by(inst, func, &program.decls, &mut self.needs_object);
        slots.copies_of_inst(id, inst, &mut |from, to| self.note_copy(from, to));
        let read = slots.read_by(inst.op);
        match inst.op {
            Op::Load(..) | Op::SeqLoad(..) => self.mutable.extend(read),
            Op::SeqCopy(seq) => self.mutable.extend(slots.contents(Type::Seq(seq), self.types)),
            Op::Same => self.keep_wrapped(program.decls.type_of(func, inst.args[0])),
            _ => {}
        }
        if let (Some(from), Some(dest)) = (read, inst.dest) {
            self.tie(from, slots.var(id, dest));
        } else if !matches!(inst.op, Op::New(_)) && slots.written_by(inst.op).is_none() {
            let vars = inst.args.iter().filter_map(|arg| arg.as_var());
            self.needs_object.extend(vars.map(|var| slots.var(id, var)));
        }
    }

    fn note_copy(&mut self, from: Source, to: Slot) {
        if let Source::Slot(from) = from
            && self.is_candidate.contains(to)
        {
            self.copies.push((from, to));
        }
    }

    fn tie(&mut self, from: Slot, to: Slot) {
        if self.is_candidate.contains(to) {
            self.ties.push((from, to));
        }
    }

    /// A constructor that only wraps an object is that object, and programs that use `MLton.eq` rely on it.
    fn keep_wrapped(&mut self, mut ty: Type) {
        for _ in 0..MOST_WRAPPERS {
            let Some(con) = product_con(self.types, ty) else { return };
            let [field] = self.types.cons[con].fields[..] else {
                return;
            };
            self.needs_object.push(self.slots.field(con, 0));
            ty = field.ty;
        }
    }

    fn decide(mut self) -> Choice {
        let count = self.slots.count();
        let both_ways = self.ties.iter().flat_map(|&(a, b)| [(a.index(), b), (b.index(), a)]);
        let mut search = Search {
            sources: Adjacency::group(
                count,
                self.copies
                    .iter()
                    .map(|&(from, to)| (to.index(), from))
                    .chain(both_ways),
            ),
            origins: Adjacency::group(count, self.copies.iter().map(|&(from, to)| (to.index(), from))),
            targets: Adjacency::group(count, self.copies.iter().map(|&(from, to)| (from.index(), to))),
            of_type: Adjacency::group(
                self.types.datas.len(),
                self.candidates.iter().map(|c| (c.data.index(), *c)),
            ),
            shapes: SecondaryMap::new(),
            started: EntitySet::new(),
        };
        let needs_object = std::mem::take(&mut self.needs_object);
        self.keep_boxed(&search, needs_object, false);
        self.types
            .datas
            .keys()
            .for_each(|data| self.decide_type(&mut search, data));
        let is_indivisible = |&data: &DataId| search.shapes[data].is_some_and(|shape| !shape.may_tear);
        Choice {
            indivisible: self.types.datas.keys().filter(is_indivisible).collect(),
            flat: self.flat,
        }
    }

    /// Boxes slots, and all that are copied to them; if `onwards`, also all that they are copied to.
    fn keep_boxed(&mut self, search: &Search, mut work: Vec<Slot>, onwards: bool) {
        while let Some(slot) = work.pop() {
            if self.flat.contains(slot) {
                self.flat.remove(slot);
                work.extend(search.sources.get(slot.index()));
                work.extend(search.targets.get(slot.index()).iter().filter(|_| onwards));
            }
        }
    }

    fn decide_type(&mut self, search: &mut Search, data: DataId) {
        let Some(con) = product_con(self.types, Type::Data(data)) else {
            return;
        };
        if !search.started.insert(data) {
            return;
        }
        let mut shape = Shape {
            width: 0,
            traced: false,
            may_tear: true,
            holds_tuple: false,
        };
        for (index, field) in self.types.cons[con].fields.iter().enumerate() {
            let slot = self.slots.field(con, index);
            let mut inner = None;
            if let (Type::Data(of), true) = (field.ty, self.flat.contains(slot)) {
                self.decide_type(search, of);
                if search.shapes[of].is_none() {
                    self.keep_boxed(search, vec![slot], false);
                }
                inner = search.shapes[of].filter(|_| self.flat.contains(slot));
            }
            let part = inner.unwrap_or(Shape {
                width: 1,
                traced: field.ty.is_traced(),
                may_tear: true,
                holds_tuple: self.is_tuple(field.ty),
            });
            shape = Shape {
                width: shape.width + part.width,
                traced: shape.traced || part.traced,
                may_tear: shape.may_tear && part.may_tear,
                holds_tuple: shape.holds_tuple || part.holds_tuple,
            };
        }
        shape.may_tear &= !self.types.datas[data].indivisible || (shape.width == 1 && !shape.holds_tuple);
        self.decide_slots(search, data, shape);
        search.shapes[data] = Some(shape);
    }

    fn is_tuple(&self, ty: Type) -> bool {
        product_con(self.types, ty).is_some_and(|con| !self.types.datas[self.types.cons[con].data].indivisible)
    }

    fn decide_slots(&mut self, search: &Search, data: DataId, shape: Shape) {
        let candidates = search.of_type.get(data.index());
        let wide = shape.width > if shape.traced { NARROW } else { NARROW_UNTRACED };
        // An object is opened on its way from a boxed slot to a flat one, which a null could not be.
        let never_open = wide || self.may_be_null.contains(data);
        if never_open {
            let is_unfit = |from: Slot, to: Slot| {
                let passed_on = self.roles[from] == Some(Role::Received) && self.roles[to] != Some(Role::Join);
                !self.made_here.contains(from) && (!self.flat.contains(from) || (wide && passed_on && from != to))
            };
            let has_unfit_origin = |to: Slot| search.origins.get(to.index()).iter().any(|&from| is_unfit(from, to));
            let slots = candidates.iter().map(|candidate| candidate.slot);
            let unfit = slots
                .filter(|&slot| shape.width > WIDEST || has_unfit_origin(slot))
                .collect();
            self.keep_boxed(search, unfit, true);
        }
        if !shape.may_tear {
            let slots = candidates.iter().map(|candidate| candidate.slot);
            let raced = slots.filter(|&slot| self.mutable.contains(slot)).collect();
            self.keep_boxed(search, raced, never_open);
        }
        for candidate in candidates.iter().filter(|_| shape.width > 1) {
            let Some(room) = candidate.room.filter(|_| self.flat.contains(candidate.slot)) else {
                continue;
            };
            let room = &mut self.rooms[room as usize];
            if room.used + shape.width - 1 <= room.limit {
                room.used += shape.width - 1;
            } else {
                self.keep_boxed(search, vec![candidate.slot], never_open);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Shape {
    width: usize,
    traced: bool,
    /// Whether any mixture of two values' words is a value too.
    may_tear: bool,
    /// Whether a word points to a product that a later run could spread over a mutable cell.
    holds_tuple: bool,
}

struct Search {
    /// The slots that must be boxed if this one is.
    sources: Adjacency<Slot>,
    /// The slots that are copied to this one, and those that it is copied to.
    origins: Adjacency<Slot>,
    targets: Adjacency<Slot>,
    of_type: Adjacency<Candidate>,
    /// Set once a type is decided.
    shapes: SecondaryMap<DataId, Option<Shape>>,
    started: EntitySet<DataId>,
}
