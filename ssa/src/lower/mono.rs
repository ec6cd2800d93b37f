//! Monomorphic types, and the SSA types that stand for them.
//!
//! Types are hash-consed, so one that is exponential as a tree stays small. A datatype's constructors are
//! instantiated one at a time as the program mentions them, so non-uniform datatypes terminate.

mod sharing;

pub use sharing::Numbering;

use crate::ir::{self, ConId, DataId, Field, Precision, SeqId, Value, Width};
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;
use smelt_sml_core::{self as core, Label, PrimType, Symbol, TyCon, TyConDef, TypeKind};

/// A constructor whose declared argument is a record of at most this many fields holds them itself.
/// Wider ones are more often passed on whole, and are left to the `flatten` pass.
const MAX_SPREAD_FIELDS: usize = 4;

smelt_sml_core::ids! {
    Mono = "m",
    /// What the type variables in scope stand for.
    TypeEnv = "env",
}

type Monos = SmallVec<[Mono; 4]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Prim(PrimType, Option<Mono>),
    /// The arguments, then what the captured type variables stand for.
    Data(TyCon, Monos),
    Record(SmallVec<[(Label, Mono); 2]>),
    Arrow(Mono, Mono),
    /// A variable of a type scheme that is being matched.
    Hole(core::Type),
}

#[derive(Clone, Copy, Debug)]
pub struct Constructor {
    pub id: ConId,
    pub arg: Option<Mono>,
    /// Whether the argument's fields are the object's first fields.
    pub spread: bool,
}

#[derive(Default)]
struct Env {
    parent: Option<TypeEnv>,
    vars: SmallVec<[(core::Type, Mono); 2]>,
    memo: FxHashMap<core::Type, Mono>,
    /// Whether an unbound variable is a hole rather than `unit`.
    holes: bool,
    /// Whether a variable was sought here and not found.
    looked_outside: bool,
}

pub struct MonoTypes<'a> {
    source: &'a core::Program,
    pub ir: ir::Types,
    pub exn: DataId,
    pub unit: Mono,
    pub root: TypeEnv,
    /// The types of what C can read from refs, arrays and vectors.
    pub seen_by_c: FxHashSet<Mono>,
    /// The types of the records with named fields that the Basis makes. Noted only in a program that forks.
    pub library_records: FxHashSet<Mono>,
    kinds: IndexSet<Kind, FxBuildHasher>,
    envs: PrimaryMap<TypeEnv, Env>,
    /// Core types without variables, which mean the same everywhere.
    ground: SecondaryMap<core::Type, PackedOption<Mono>>,
    expansions: FxHashMap<(TyCon, Monos), Mono>,
    instantiations: FxHashMap<(TypeEnv, core::Type, Mono), TypeEnv>,
    reprs: SecondaryMap<Mono, Option<ir::Type>>,
    seqs: FxHashMap<ir::Type, SeqId>,
    constructors: FxHashMap<(Mono, core::Con), Constructor>,
    by_id: FxHashMap<ConId, Constructor>,
    is_in_unit: bool,
}

impl<'a> MonoTypes<'a> {
    pub fn new(source: &'a core::Program) -> Self {
        let mut ir = ir::Types::default();
        let mut envs = PrimaryMap::new();
        MonoTypes {
            source,
            exn: ir.add_data("exn".into(), false),
            ir,
            unit: Mono::new(0),
            root: envs.push(Env::default()),
            seen_by_c: FxHashSet::default(),
            library_records: FxHashSet::default(),
            kinds: IndexSet::from_iter([Kind::Record(SmallVec::new())]),
            envs,
            ground: SecondaryMap::with_capacity(source.types.len()),
            expansions: FxHashMap::default(),
            instantiations: FxHashMap::default(),
            reprs: SecondaryMap::new(),
            seqs: FxHashMap::default(),
            constructors: FxHashMap::default(),
            by_id: FxHashMap::default(),
            is_in_unit: false,
        }
    }

    pub fn count(&self) -> usize {
        self.kinds.len()
    }

    pub fn intern(&mut self, kind: Kind) -> Mono {
        let (index, _) = self.kinds.insert_full(kind);
        Mono::new(index)
    }

    pub fn kind(&self, mono: Mono) -> &Kind {
        &self.kinds[mono.index()]
    }

    pub fn arrow(&self, mono: Mono) -> (Mono, Mono) {
        match *self.kind(mono) {
            Kind::Arrow(param, result) => (param, result),
            ref other => panic!("{other:?} is not a function type"),
        }
    }

    /// What a function of this type gives after `count` arguments.
    pub fn result_after(&self, mono: Mono, count: usize) -> Mono {
        (0..count).fold(mono, |mono, _| self.result(mono))
    }

    pub fn result(&self, function: Mono) -> Mono {
        let (_, result) = self.arrow(function);
        result
    }

    pub fn field_type(&self, record: Mono, index: usize) -> Mono {
        let (_, ty) = self.fields(record)[index];
        ty
    }

    pub fn fields(&self, mono: Mono) -> &[(Label, Mono)] {
        match self.kind(mono) {
            Kind::Record(fields) => fields,
            other => panic!("{other:?} is not a record type"),
        }
    }

    /// Whether a value may lead to others of any number, which rules out only arrays, refs and records of numbers.
    pub fn may_be_chained(&self, mono: Mono) -> bool {
        const MOST_EXAMINED: usize = 32;
        let mut work = vec![mono];
        for _ in 0..MOST_EXAMINED {
            match work.pop().map(|mono| self.kind(mono)) {
                None => return false,
                Some(Kind::Prim(PrimType::Exn | PrimType::Stack, _) | Kind::Arrow(..) | Kind::Hole(_)) => return true,
                Some(Kind::Prim(_, element)) => work.extend(*element),
                Some(Kind::Record(fields)) => work.extend(fields.iter().map(|&(_, ty)| ty)),
                Some(&Kind::Data(tycon, _)) => {
                    if self
                        .cons_of(tycon)
                        .iter()
                        .any(|&con| self.source.cons[con].arg.is_some())
                    {
                        return true;
                    }
                }
            }
        }
        true
    }

    pub fn field_index(&self, mono: Mono, label: Label) -> usize {
        self.fields(mono)
            .binary_search_by_key(&label, |&(label, _)| label)
            .expect("the record has this label")
    }

    /// The argument of `ref`, `array`, `vector` or `weak`.
    pub fn element(&self, mono: Mono) -> Mono {
        match *self.kind(mono) {
            Kind::Prim(_, Some(element)) => element,
            ref other => panic!("{other:?} has no element type"),
        }
    }

    pub fn convert(&mut self, env: TypeEnv, ty: core::Type) -> Mono {
        self.convert_noting_vars(env, ty, &mut false)
    }

    fn convert_noting_vars(&mut self, env: TypeEnv, ty: core::Type, has_vars: &mut bool) -> Mono {
        if let Some(mono) = self.ground[ty].expand() {
            return mono;
        }
        if let Some(&mono) = self.envs[env].memo.get(&ty) {
            *has_vars = true;
            return mono;
        }
        let mut open = false;
        let mono = self.convert_node(env, ty, &mut open);
        if open {
            *has_vars = true;
            self.envs[env].memo.insert(ty, mono);
        } else {
            self.ground[ty] = mono.into();
        }
        mono
    }

    fn convert_node(&mut self, env: TypeEnv, ty: core::Type, open: &mut bool) -> Mono {
        let source = self.source;
        let mut convert = |this: &mut Self, ty| this.convert_noting_vars(env, ty, open);
        let kind = match &source.types[ty] {
            &TypeKind::Link(other) => return convert(self, other),
            TypeKind::Var => {
                *open = true;
                return self.variable(env, ty);
            }
            &TypeKind::Arrow(param, result) => Kind::Arrow(convert(self, param), convert(self, result)),
            TypeKind::Record(fields) => Kind::Record(
                fields
                    .iter()
                    .map(|&(label, field)| (label, convert(self, field)))
                    .collect(),
            ),
            TypeKind::Apply(tycon, args) => {
                let mut args: Monos = args.iter().map(|&arg| convert(self, arg)).collect();
                match &source.tycons[*tycon].def {
                    &TyConDef::Prim(prim) => Kind::Prim(prim, args.first().copied()),
                    TyConDef::Data { captured, .. } => {
                        args.extend(captured.iter().map(|&var| convert(self, var)));
                        Kind::Data(*tycon, args)
                    }
                    &TyConDef::Alias(body) => return self.expand(env, *tycon, args, body, open),
                    TyConDef::Formal => return self.unit,
                }
            }
        };
        self.intern(kind)
    }

    fn variable(&mut self, env: TypeEnv, var: core::Type) -> Mono {
        let mut next = Some(env);
        while let Some(current) = next {
            let current = &mut self.envs[current];
            if let Some(&(_, mono)) = current.vars.iter().find(|&&(bound, _)| bound == var) {
                return mono;
            }
            current.looked_outside = true;
            next = current.parent;
        }
        if self.envs[env].holes {
            self.intern(Kind::Hole(var))
        } else {
            self.unit
        }
    }

    /// A local abbreviation may also mention the type variables of enclosing functions, and then its
    /// expansion depends on more than its arguments.
    fn expand(&mut self, env: TypeEnv, tycon: TyCon, args: Monos, body: core::Type, open: &mut bool) -> Mono {
        if args.is_empty() {
            return self.convert_noting_vars(env, body, open);
        }
        let key = (tycon, args);
        if let Some(&mono) = self.expansions.get(&key) {
            return mono;
        }
        let (_, args) = &key;
        let vars = self.source.tycons[tycon]
            .params
            .iter()
            .copied()
            .zip(args.iter().copied())
            .collect();
        let inner = self.envs.push(Env {
            parent: Some(env),
            vars,
            holes: self.envs[env].holes,
            ..Env::default()
        });
        let mono = self.convert(inner, body);
        if std::mem::take(&mut self.envs[inner]).looked_outside {
            *open = true;
        } else {
            self.expansions.insert(key, mono);
        }
        mono
    }

    /// Extends `env` so that `scheme` means `instance`.
    pub fn instantiate(&mut self, env: TypeEnv, scheme: core::Type, instance: Mono) -> TypeEnv {
        if self.ground[scheme].is_some() {
            return env;
        }
        if let Some(&known) = self.instantiations.get(&(env, scheme, instance)) {
            return known;
        }
        let inner = self.envs.push(Env {
            parent: Some(env),
            holes: true,
            ..Env::default()
        });
        let pattern = self.convert(inner, scheme);
        let vars = self.match_holes(pattern, instance);
        let result = if vars.is_empty() { env } else { inner };
        self.envs[inner] = Env {
            parent: Some(env),
            vars,
            ..Env::default()
        };
        self.instantiations.insert((env, scheme, instance), result);
        result
    }

    fn match_holes(&self, pattern: Mono, instance: Mono) -> SmallVec<[(core::Type, Mono); 2]> {
        let mut vars = SmallVec::new();
        let mut seen = FxHashSet::default();
        let mut work = vec![(pattern, instance)];
        while let Some((pattern, instance)) = work.pop() {
            if pattern == instance || !seen.insert(pattern) {
                continue;
            }
            match (self.kind(pattern), self.kind(instance)) {
                (&Kind::Hole(var), _) => vars.push((var, instance)),
                (&Kind::Prim(_, Some(a)), &Kind::Prim(_, Some(b))) => work.push((a, b)),
                (&Kind::Arrow(a, c), &Kind::Arrow(b, d)) => work.extend([(a, b), (c, d)]),
                (Kind::Data(_, a), Kind::Data(_, b)) => work.extend(a.iter().copied().zip(b.iter().copied())),
                (Kind::Record(a), Kind::Record(b)) => work.extend(a.iter().zip(b).map(|(&(_, a), &(_, b))| (a, b))),
                (a, b) => panic!("{b:?} is not an instance of {a:?}"),
            }
        }
        vars
    }

    pub fn repr(&mut self, mono: Mono) -> ir::Type {
        if let Some(known) = self.reprs[mono] {
            return known;
        }
        let repr = match self.kind(mono).clone() {
            Kind::Prim(prim, element) => self.primitive_repr(prim, element),
            Kind::Record(fields) if fields.is_empty() => ir::Type::UNIT,
            Kind::Record(fields) => {
                let fields = fields.iter().map(|&(_, ty)| self.immutable_field(ty)).collect();
                self.product("tuple", fields, false)
            }
            Kind::Arrow(..) => ir::Type::Data(self.ir.add_data("closure".into(), false)),
            Kind::Data(tycon, _) => match self.cons_of(tycon) {
                cons if cons.iter().all(|&con| self.source.cons[con].arg.is_none()) => {
                    ir::Type::Word(if cons.len() <= 256 { Width::W8 } else { Width::W32 })
                }
                _ => ir::Type::Data(self.ir.add_data(self.source.tycons[tycon].name, false)),
            },
            Kind::Hole(_) => unreachable!("holes occur only in schemes"),
        };
        self.reprs[mono] = Some(repr);
        repr
    }

    /// The representation of an element of a ref, array or vector.
    pub fn stored_repr(&mut self, element: Mono) -> ir::Type {
        match (self.repr(element), self.kind(element)) {
            (ir::Type::BOOL, Kind::Data(..)) if self.seen_by_c.contains(&element) => ir::Type::Word(Width::W32),
            (repr, _) => repr,
        }
    }

    fn primitive_repr(&mut self, prim: PrimType, element: Option<Mono>) -> ir::Type {
        let element = element.map_or(ir::Type::UNIT, |element| self.stored_repr(element));
        match prim {
            PrimType::Int(bits) | PrimType::Word(bits) | PrimType::Char(bits) => ir::Type::Word(match bits {
                0..=8 => Width::W8,
                9..=16 => Width::W16,
                17..=32 => Width::W32,
                _ => Width::W64,
            }),
            PrimType::Real(32) => ir::Type::Real(Precision::Single),
            PrimType::Real(_) => ir::Type::Real(Precision::Double),
            PrimType::Simd128 => ir::Type::Simd(ir::SimdSize::V128),
            PrimType::Simd256 => ir::Type::Simd(ir::SimdSize::V256),
            PrimType::IntInf => ir::Type::IntInf,
            PrimType::Pointer => ir::Type::ADDRESS,
            PrimType::Exn => ir::Type::Data(self.exn),
            PrimType::Stack => ir::Type::Stack,
            PrimType::Ref => self.product(
                "ref",
                vec![Field {
                    ty: element,
                    mutable: true,
                }],
                true,
            ),
            PrimType::Array | PrimType::Vector => ir::Type::Seq(self.seq_of(element)),
            PrimType::Weak => match element {
                ir::Type::Data(_) | ir::Type::Seq(_) | ir::Type::IntInf => ir::Type::Weak(self.seq_of(element)),
                _ => ir::Type::UNIT,
            },
        }
    }

    /// A race may mix two tuples. It may not mix values of a datatype, exceptions, closures or the Basis's own
    /// records, as code that checks nothing may rely on their fields to agree.
    pub fn mark_indivisible(&mut self) {
        for (mono, &repr) in self.reprs.iter() {
            if let Some(ir::Type::Data(data)) = repr {
                self.ir.datas[data].indivisible = self.library_records.contains(&mono)
                    || matches!(
                        self.kinds[mono.index()],
                        Kind::Data(..) | Kind::Arrow(..) | Kind::Prim(PrimType::Exn, _)
                    );
            }
        }
    }

    pub fn seq_of(&mut self, element: ir::Type) -> SeqId {
        *self
            .seqs
            .entry(element)
            .or_insert_with(|| self.ir.seqs.push(ir::SeqDef { fields: vec![element] }))
    }

    fn product(&mut self, name: &str, fields: Vec<Field>, identity: bool) -> ir::Type {
        let data = self.ir.add_data(name.into(), identity);
        self.ir.add_con(data, name.into(), fields);
        ir::Type::Data(data)
    }

    fn immutable_field(&mut self, mono: Mono) -> Field {
        Field {
            ty: self.repr(mono),
            mutable: false,
        }
    }

    pub fn data(&mut self, mono: Mono) -> DataId {
        match self.repr(mono) {
            ir::Type::Data(data) => data,
            other => panic!("{other:?} is not a datatype"),
        }
    }

    /// The constructor of a non-empty record or of a ref.
    pub fn product_con(&mut self, mono: Mono) -> ConId {
        let data = self.data(mono);
        self.ir.datas[data].cons[0]
    }

    pub fn cons_of(&self, tycon: TyCon) -> &'a [core::Con] {
        match &self.source.tycons[tycon].def {
            TyConDef::Data { cons, .. } => cons,
            _ => &[],
        }
    }

    pub fn con_names(&self, tycon: TyCon) -> impl Iterator<Item = Symbol> {
        self.cons_of(tycon).iter().map(|&con| self.source.cons[con].name)
    }

    pub fn constructor_of(&self, con: ConId) -> Constructor {
        self.by_id[&con]
    }

    /// The constructors of a datatype that the program has mentioned at this type so far.
    pub fn mentioned_constructors(&mut self, mono: Mono) -> Vec<Constructor> {
        if self.is_in_unit {
            self.complete(mono);
        }
        let data = self.data(mono);
        self.ir.datas[data].cons.iter().map(|id| self.by_id[id]).collect()
    }

    /// The constructor of `list` or `option` that takes an argument, or the one that does not.
    pub fn con_of_pair(&self, mono: Mono, with_arg: bool) -> core::Con {
        let Kind::Data(tycon, _) = *self.kind(mono) else {
            panic!("{mono} is not a datatype")
        };
        let mut cons = self.cons_of(tycon).iter().copied();
        cons.find(|&con| self.source.cons[con].arg.is_some() == with_arg)
            .expect("a list or option type")
    }

    /// The value of a constructor that takes no argument.
    pub fn nullary(&mut self, mono: Mono, con: core::Con) -> Value {
        match self.repr(mono) {
            ir::Type::Word(width) => Value::Word(width, self.source.cons[con].index.into()),
            _ => Value::Nullary(self.constructor(mono, con).id),
        }
    }

    /// A constructor of a datatype that is not an enumeration.
    pub fn constructor(&mut self, mono: Mono, con: core::Con) -> Constructor {
        if let Some(&known) = self.constructors.get(&(mono, con)) {
            return known;
        }
        let source = self.source;
        let info = &source.cons[con];
        let tycon = &source.tycons[info.tycon];
        let (Kind::Data(_, args), TyConDef::Data { captured, .. }) = (self.kind(mono), &tycon.def) else {
            panic!("{} is used at a type that is not its datatype", info.name)
        };
        let vars = tycon
            .params
            .iter()
            .chain(captured)
            .copied()
            .zip(args.iter().copied())
            .collect();
        let env = self.envs.push(Env { vars, ..Env::default() });
        let data = self.data(mono);
        let made = self.add_constructor(data, info.name, env, info.arg);
        self.envs[env] = Env::default();
        self.constructors.insert((mono, con), made);
        made
    }

    pub fn add_constructor(
        &mut self,
        data: DataId,
        name: Symbol,
        env: TypeEnv,
        arg: Option<core::Type>,
    ) -> Constructor {
        let spread = arg.is_some_and(|arg| self.is_narrow_record(arg));
        let arg = arg.map(|arg| self.convert(env, arg));
        let fields = self
            .field_types(arg, spread)
            .into_iter()
            .map(|field| self.immutable_field(field))
            .collect();
        let made = Constructor {
            id: self.ir.add_con(data, name, fields),
            arg,
            spread,
        };
        self.by_id.insert(made.id, made);
        made
    }

    /// The types of the fields that hold a constructor's argument.
    pub fn field_types(&self, arg: Option<Mono>, spread: bool) -> Monos {
        match arg {
            Some(record) if spread => self.fields(record).iter().map(|&(_, ty)| ty).collect(),
            whole => whole.into_iter().collect(),
        }
    }

    fn is_narrow_record(&self, ty: core::Type) -> bool {
        match &self.source.types[ty] {
            &TypeKind::Link(other) => self.is_narrow_record(other),
            TypeKind::Record(fields) => fields.len() <= MAX_SPREAD_FIELDS,
            _ => false,
        }
    }
}
