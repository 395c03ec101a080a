//! Moves into a frame the registers that must outlive a call, as late as possible on each path, and
//! lists the registers that each choice point saves.

use super::liveness::{Live, liveness};
use super::numbers::Numbers;
use super::{Kind, Op, Operand, Place, Reg, Role};
use crate::term::Map;

/// Where the value of each register is, on one path.
#[derive(Clone, Default)]
struct Homes {
    has_frame: bool,
    in_reg: Numbers,
    in_slot: Numbers,
}

/// A way into an op.
struct Edge {
    homes: Homes,
    /// For a jump, the blank `Save` before it, which can bring it in line with the other ways in.
    save: Option<usize>,
}

#[derive(Default)]
struct Placer {
    /// Each op, with its index before placement, which targets still count from.
    out: Vec<(Op, usize)>,
    /// The slots of the current clause, and where it starts in `out`.
    slots: Map<Reg, u16>,
    clause_start: usize,
}

/// Turns ops with labels into ops that the machine can run, and tells where each clause starts.
pub fn place(mut ops: Vec<Op>) -> (Vec<Op>, Vec<(u32, u32)>) {
    resolve_labels(&mut ops);
    let live = liveness(&ops);
    let mut placer = Placer::default();
    let mut edges: Vec<Vec<Edge>> = ops.iter().map(|_| Vec::new()).collect();
    let mut current = Some(Homes { in_reg: live[0].regs.clone(), ..Homes::default() });
    for (index, mut op) in ops.into_iter().enumerate() {
        let mut ways = std::mem::take(&mut edges[index]);
        if !ways.is_empty() {
            ways.extend(current.map(|homes| Edge { homes, save: None }));
            current = Some(placer.join(ways, &live[index]));
        }
        let Some(homes) = &mut current else { continue };
        if live[index + 1].ignores(&op) {
            continue;
        }
        let mut save = None;
        match op.kind {
            Kind::Clause(_) => placer.finish_clause(),
            Kind::Call(..) => {
                let op = placer.save(homes, &live[index + 1].regs);
                placer.out.push((op, index));
            }
            Kind::Jump => {
                save = Some(placer.out.len());
                placer.out.push((Op { has_frame: true, ..Op::new(Kind::Save(0)) }, index));
            }
            Kind::Site(_) if op.role == Role::Retry => {
                homes.in_reg = live[index].regs.without(&homes.in_slot);
                op.items = homes.in_reg.iter().map(Operand::reg).collect();
            }
            _ => {}
        }
        placer.locate_operands(&mut op, homes);
        for target in op.targets() {
            edges[index + target as usize].push(Edge { homes: homes.clone(), save });
        }
        if !op.falls_through() {
            current = None;
        }
        placer.out.push((op, index));
    }
    placer.finish_clause();
    close_gaps(placer.out, live.len())
}

fn resolve_labels(ops: &mut [Op]) {
    let labelled =
        |(op, index): (&Op, u32)| if let Kind::Label(label) = op.kind { Some((label, index)) } else { None };
    let places: Map<u32, u32> = ops.iter().zip(0..).filter_map(labelled).collect();
    for (op, index) in ops.iter_mut().zip(0..) {
        op.retarget(|label| places[&label] - index);
    }
}

impl Placer {
    fn slot(&mut self, reg: Reg) -> u16 {
        let next = self.slots.len() as u16;
        *self.slots.entry(reg).or_insert(next)
    }

    /// The op that makes sure of a frame, with these registers in it.
    fn save(&mut self, homes: &mut Homes, regs: &Numbers) -> Op {
        let pair = |reg| [Place::FreshSlot(self.slot(reg)).into(), Operand::reg(reg)];
        let items = regs.without(&homes.in_slot).iter().flat_map(pair).collect();
        homes.in_slot.extend(regs);
        Op { items, has_frame: std::mem::replace(&mut homes.has_frame, true), ..Op::new(Kind::Save(0)) }
    }

    fn join(&mut self, mut ways: Vec<Edge>, live: &Live) -> Homes {
        let mut joined = ways[0].homes.clone();
        for way in &ways {
            joined.has_frame |= way.homes.has_frame;
            joined.in_reg.intersect(&way.homes.in_reg);
            joined.in_slot.intersect(&way.homes.in_slot);
        }
        let only_in_slots = live.regs.without(&joined.in_reg);
        for way in ways.iter_mut().filter(|_| joined.has_frame) {
            if let Some(blank) = way.save {
                self.out[blank].0 = self.save(&mut way.homes, &only_in_slots);
                self.out[blank + 1].0.has_frame = true;
            }
        }
        joined.in_slot.extend(&only_in_slots);
        // The next branch of a disjunction sets the registers of this one anew.
        joined.in_reg.intersect(&live.regs);
        joined.in_slot.intersect(&live.regs);
        joined
    }

    fn locate_operands(&mut self, op: &mut Op, homes: &mut Homes) {
        op.has_frame = homes.has_frame;
        for operand in [&mut op.a, &mut op.b].into_iter().chain(&mut op.items) {
            match operand.place() {
                Place::Reg(reg) if !homes.in_reg.contains(reg) => {
                    *operand = Place::Slot(self.slot(reg)).into()
                }
                Place::Fresh(reg) => homes.in_reg.insert(reg),
                _ => {}
            }
        }
        if op.dst != Op::NO_DST {
            homes.in_reg.insert(op.dst);
        }
        if let Kind::Call(..) = op.kind {
            homes.in_reg = Numbers::default();
        }
    }

    fn finish_clause(&mut self) {
        for (op, _) in &mut self.out[self.clause_start..] {
            if let Kind::Save(size) = &mut op.kind {
                *size = self.slots.len() as u16;
            }
        }
        self.slots.clear();
        self.clause_start = self.out.len();
    }
}

/// Drops the ops that do nothing, and makes targets count the ops that are left.
fn close_gaps(placed: Vec<(Op, usize)>, old_count: usize) -> (Vec<Op>, Vec<(u32, u32)>) {
    let (mut kept, mut clauses, mut moved) =
        (Vec::<(Op, usize)>::new(), Vec::new(), Vec::with_capacity(old_count));
    for (op, old) in placed {
        let jumps_here = |(last, from): &mut (Op, usize)| {
            matches!(last.kind, Kind::Jump) && *from + last.target as usize == old
        };
        kept.pop_if(jumps_here);
        moved.resize(old + 1, kept.len() as u32);
        match op.kind {
            Kind::Label(_) => {}
            Kind::Save(_) if op.has_frame && op.items.is_empty() => {}
            Kind::Clause(clause) => clauses.push((kept.len() as u32, clause)),
            _ => kept.push((op, old)),
        }
    }
    let retarget = |((mut op, old), index): ((Op, usize), u32)| {
        op.retarget(|target| moved[old + target as usize] - index);
        op
    };
    (kept.into_iter().zip(0..).map(retarget).collect(), clauses)
}
