//! Tests a counted loop's remaining checks once, before it starts, and runs a copy without them if all pass.
//!
//! Otherwise the loop runs as it was, so an exception comes on the same trip, after the same effects. A check can
//! be tested ahead if it is the same on every trip; if its operands are affine in the counter, so that they are
//! greatest and least on the first and last trips; or if its index has a small known bound. The tests compute in
//! 64 bits, where nothing wraps, from inputs that they have seen to fit in 32.
//!
//! Once the tests so far show that the first trip reaches a load that the loop cannot change, the load can be
//! repeated among them. So `sub (sub (matrix, i), j)` loses both of its checks. Another worker could change it, so in a
//! program that forks the copy uses the value that was tested, and does not load it again.

mod ends;

use super::first_trip::FirstTrip;
use crate::analysis::{Aliases, Bounds, Definitions, Dominators, LoopId, LoopWrites, Ranges};
use crate::edit::{Bound, Counter, ExitTest, Loops, copy_blocks, repair};
use crate::ir::*;
use crate::passes::{Context, Stats};
use cranelift_entity::PrimaryMap;
use ends::{Ends, wide};
use rustc_hash::FxHashMap;
use {BinaryOp::*, Comparison::*};

const MAX_LOOP_SIZE: usize = 160;
/// A greater bound on an index is more likely its type's than the array's.
const MAX_INDEX_BOUND: i128 = 1024;

pub fn run(func: &mut Func, context: &Context, stats: &mut Stats) -> bool {
    let Some(loops) = Loops::with_preheaders(func, context.decls) else {
        return false;
    };
    let is_suitable = |&id: &LoopId| {
        let blocks = &loops.forest.loops[id].blocks;
        let is_heavy = |&block: &BlockId| !loops.is_cold(block) && func.blocks[block].exit.callee().is_some();
        let has_check = loops.forest.exits(&loops.cfg, id).any(|(_, to)| loops.is_cold(to));
        !loops.is_cold(blocks[0]) && loops.size(func, id) <= MAX_LOOP_SIZE && has_check && !blocks.iter().any(is_heavy)
    };
    let candidates: Vec<LoopId> = loops.innermost().filter(is_suitable).collect();
    if candidates.is_empty() {
        return false;
    }
    let (dominators, defs) = (Dominators::new(&loops.cfg), Definitions::new(func, &loops.cfg));
    let aliases = Aliases::new(&defs, &loops.cfg, &dominators, context.decls);
    let mut var_types = func.var_types.clone();
    let plan = |id| Planner::new(&loops, id, &aliases, context, &mut var_types)?.plan();
    let plans: Vec<Plan> = candidates.into_iter().filter_map(plan).collect();
    if plans.is_empty() {
        return false;
    }
    func.var_types = var_types;
    let mut defined = Vec::new();
    for plan in plans {
        stats.count("loops versioned", 1);
        stats.count("checks moved before their loops", plan.settled.len());
        apply(func, &loops, plan, &mut defined);
    }
    repair(func, defined);
    true
}

struct Plan {
    id: LoopId,
    preheader: BlockId,
    /// Instructions, each run ending in a condition that must hold for the next to run.
    tests: Vec<(Vec<Inst>, Value)>,
    /// Checks, each with the successor that it takes in the fast copy.
    settled: Vec<(BlockId, BlockId)>,
    /// Reads that could race, each with what it gave among the tests.
    tested_reads: FxHashMap<Var, Value>,
}

fn apply(func: &mut Func, loops: &Loops, plan: Plan, defined: &mut Vec<Var>) {
    let blocks = &loops.forest.loops[plan.id].blocks;
    let copies = copy_blocks(func, blocks, defined);
    for (check, next) in plan.settled {
        func.blocks[copies[&check]].exit = Exit::goto(copies[&next]);
    }
    for block in blocks {
        for inst in &mut func.blocks[copies[block]].body {
            if let Some(dest) = inst.dest
                && let Some(&tested) = plan.tested_reads.get(&dest)
            {
                *inst = Inst::copy(dest, tested, inst.pos);
            }
        }
    }
    let pos = func.blocks[plan.preheader].pos;
    let args = Args::from_slice(func.blocks[plan.preheader].exit.operands());
    let otherwise = func.add_jump(blocks[0], args.clone(), pos);
    let mut then = func.add_jump(copies[&blocks[0]], args, pos);
    for (body, cond) in plan.tests.into_iter().rev() {
        then = func.blocks.push(Block {
            body,
            exit: Exit::If { cond, then, otherwise },
            pos,
            ..Block::default()
        });
    }
    func.blocks[plan.preheader].exit = Exit::goto(then);
}

struct Planner<'a, 'v> {
    loops: &'a Loops,
    ranges: &'a Ranges<'a>,
    context: &'a Context<'a>,
    var_types: &'v mut PrimaryMap<Var, Type>,
    aliases: &'a Aliases<'a>,
    writes: LoopWrites,
    /// What stands, among the tests, for a value of the loop that never changes.
    steady: FxHashMap<Value, Value>,
    known: FxHashMap<Value, Ends>,
    /// How many steps the counters take, and the counter that the loop's own test bounds.
    count: Option<(Value, Value)>,
    pending: Vec<Inst>,
    plan: Plan,
}

impl<'a, 'v> Planner<'a, 'v> {
    fn new(
        loops: &'a Loops,
        id: LoopId,
        aliases: &'a Aliases<'a>,
        context: &'a Context<'a>,
        var_types: &'v mut PrimaryMap<Var, Type>,
    ) -> Option<Self> {
        let ranges = aliases.ranges();
        let (preheader, _) = loops.entry(ranges.defs.func, id)?;
        let blocks = &loops.forest.loops[id].blocks;
        let writes = LoopWrites::new(ranges.defs.func, blocks, context.decls, context.summaries);
        let plan = Plan {
            id,
            preheader,
            tests: Vec::new(),
            settled: Vec::new(),
            tested_reads: FxHashMap::default(),
        };
        let (steady, known) = Default::default();
        Some(Planner {
            loops,
            ranges,
            context,
            var_types,
            aliases,
            writes,
            steady,
            known,
            count: None,
            pending: Vec::new(),
            plan,
        })
    }

    fn plan(mut self) -> Option<Plan> {
        let (loops, id, defs) = (self.loops, self.plan.id, self.ranges.defs);
        let mut first_trip = FirstTrip::new(loops, id, self.ranges.dominators);
        let blocks = &loops.forest.loops[id].blocks;
        let spine = blocks.iter().filter(|&&block| first_trip.is_on_spine(block));
        let tests: Vec<ExitTest> = spine.filter_map(|&block| loops.exit_test(defs, id, block)).collect();
        let bound_of = |planner: &Self, test: &ExitTest| {
            loops
                .bound(defs, id, test)
                .filter(|bound| planner.steady(bound.limit).is_some())
        };
        // Checks that come before the loop's own test run for one more value of the counter.
        if let Some((1.., bound)) = tests
            .iter()
            .enumerate()
            .find_map(|(index, test)| Some((index, bound_of(&self, test)?)))
        {
            self.count(bound, 1);
        }
        let mut is_counted = false;
        let mut gain = 0;
        for &block in blocks {
            let mut is_tested = false;
            if first_trip.is_on_spine(block) {
                self.repeat_steady(block, &first_trip);
                if let Some(test) = loops.exit_test(defs, id, block) {
                    if let Some(bound) = bound_of(&self, &test).filter(|_| !is_counted) {
                        self.count(bound, 0);
                        (is_counted, is_tested) = (true, true);
                    } else if loops.is_cold(test.out) && self.try_check(&test, block) {
                        self.plan.settled.push((block, test.next));
                        gain += if matches!(test.op, Op::Overflows(..)) { 1 } else { 3 };
                        is_tested = true;
                    }
                }
            }
            if !is_tested {
                first_trip.pass(defs.func, block, |value| self.steady(value).is_some());
            }
        }
        self.plan.tests.push((self.pending, Value::bool(true)));
        // An overflow check is nearly free, so one or two are not worth a copy; nor is little of a long loop.
        (gain >= 3 && gain * 10 >= loops.size(defs.func, id)).then_some(self.plan)
    }

    fn repeat_steady(&mut self, block: BlockId, first_trip: &FirstTrip) {
        let (func, decls) = (self.ranges.defs.func, self.context.decls);
        for inst in &func.blocks[block].body {
            if let Some((dest, args)) = inst
                .dest
                .zip(inst.args.iter().map(|&arg| self.steady(arg)).collect::<Option<Args>>())
                && self.writes.leave_steady(inst, self.aliases)
                && (self.context.nulls.can_speculate(inst, func, decls)
                    || first_trip.may_anticipate(inst.op, &inst.args, block, self.aliases))
            {
                let copy = self.emit(inst.op, &args, func.var_types[dest]);
                self.steady.insert(dest.into(), copy);
                if decls.forks && !inst.op.is_repeatable(decls) {
                    self.plan.tested_reads.insert(dest, copy);
                }
            }
        }
    }

    fn is_outside(&self, value: Value) -> bool {
        !self.loops.forest.contains(self.plan.id, self.ranges.defs.block(value))
    }

    fn steady(&self, value: Value) -> Option<Value> {
        self.is_outside(value)
            .then_some(value)
            .or(self.steady.get(&value).copied())
    }

    /// Counts the trips that pass the loop's own test, and so many more.
    fn count(&mut self, bound: Bound, extra_trips: i64) {
        let Counter { param, start, step, .. } = bound.counter;
        let [Some(first), Some(limit)] = [start, bound.limit].map(|end| Some(self.ends_of_steady(end)?.at[0])) else {
            unreachable!("neither changes")
        };
        let farthest = self.wide(Add, limit, wide(bound.reach()));
        let ends = if step > 0 { [first, farthest] } else { [farthest, first] };
        self.require(LessEqualSigned, ends[0], ends[1]);
        let distance = self.wide(Sub, ends[1], ends[0]);
        let steps = self.wide(QuotUnsigned, distance, wide(step.abs()));
        // The test fails on this value, provided that neither it nor the counter has wrapped.
        let travel = self.wide(Mul, steps, wide(step));
        let last = self.wide(Add, first, travel);
        let [beyond, tested_beyond] = [0, bound.offset].map(|offset| self.wide(Add, last, wide(step + offset)));
        let tested_first = self.wide(Add, first, wide(bound.offset));
        if bound.is_inclusive || step.abs() > 1 || bound.offset != 0 {
            self.require_fits(Ends {
                at: [beyond, tested_beyond],
                bits: 32,
            });
            self.require_fits(Ends {
                at: [tested_first; 2],
                bits: 32,
            });
        }
        self.known.clear();
        self.count = Some((self.wide(Add, steps, wide(extra_trips)), param));
    }

    /// Adds no test unless it succeeds, as one on the size of a 64-bit word might always fail.
    fn try_check(&mut self, test: &ExitTest, block: BlockId) -> bool {
        let (tests, pending, known) = (self.plan.tests.len(), self.pending.clone(), self.known.clone());
        let is_tested = self.test_check(test, block).is_some();
        if !is_tested {
            self.plan.tests.truncate(tests);
            (self.pending, self.known) = (pending, known);
        }
        is_tested
    }

    /// Adds tests which imply that a check always passes.
    fn test_check(&mut self, test: &ExitTest, block: BlockId) -> Option<()> {
        let &ExitTest {
            op,
            operands: [a, b],
            stays_if: answer,
            ..
        } = test;
        if let Some((a, b)) = self.steady(a).zip(self.steady(b)) {
            let cond = self.emit(op, &[a, b], Type::BOOL);
            let cond = self.emit(Op::Compare(Equal, Width::W8), &[cond, Value::bool(answer)], Type::BOOL);
            self.plan.tests.push((std::mem::take(&mut self.pending), cond));
            return Some(());
        }
        match op {
            Op::Overflows(op, Width::W32) if !answer => {
                let result = self.ends_of_op(op, a, b)?;
                for operand in [a, b] {
                    // The loop's own test, or an earlier check, has usually seen to this.
                    self.ends(operand)
                        .into_iter()
                        .for_each(|operand| self.require_fits(operand));
                }
                self.require_fits(result);
                if let Some(sum) = self.result_of(op, a, b, block) {
                    self.known.insert(sum, Ends { bits: 31, ..result });
                }
            }
            // Its ends are exact, and far from wrapping.
            Op::Overflows(op, Width::W64) if !answer => _ = self.ends_of_op(op, a, b).filter(|ends| ends.bits < 63)?,
            Op::Compare(op, Width::W32 | Width::W64) => self.test_comparison(op, a, b, block)?,
            _ => return None,
        }
        Some(())
    }

    fn test_comparison(&mut self, op: Comparison, a: Value, b: Value, block: BlockId) -> Option<()> {
        let high = self.ends(b).filter(|_| !matches!(op, Equal | NotEqual))?;
        let low = self.ends(a).or_else(|| {
            let Bounds { least, greatest } = self.ranges.at(a, block).signed();
            let is_small = least >= 0 && greatest < MAX_INDEX_BOUND && high.is_steady();
            is_small.then_some(Ends {
                at: [wide(greatest as i64); 2],
                bits: 31,
            })
        })?;
        self.require_fits(high);
        if op.is_signed() {
            self.require_fits(low);
        } else if !(self.steady(b).is_some() && self.ranges.of(b).is_non_negative()) {
            high.at
                .into_iter()
                .for_each(|end| self.require(LessEqualSigned, wide(0), end));
        }
        (0..2).for_each(|end| self.require(op, low.at[end], high.at[end]));
        Some(())
    }

    /// The operation that an overflow check in `block` guards.
    fn result_of(&self, op: BinaryOp, a: Value, b: Value, block: BlockId) -> Option<Value> {
        let mut after = self
            .loops
            .cfg
            .successors(block)
            .iter()
            .flat_map(|&next| &self.ranges.defs.func.blocks[next].body);
        Some(
            after
                .find(|inst| inst.op == Op::Binary(op, Width::W32) && inst.args[..] == [a, b])?
                .dest?
                .into(),
        )
    }
}
