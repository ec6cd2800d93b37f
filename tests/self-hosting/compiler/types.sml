(* Types and unification. A variable's level is the depth of the outermost `let` whose environment
   mentions it, so generalising looks at the type alone. *)

structure Types =
  struct
    datatype tycon = Tycon of string * unit ref

    datatype ty =
      Variable of variable ref
    | Parameter of int (* Bound by a type scheme, or by a type function. *)
    | Apply of tycon * ty list
    | Record of (string * ty) list
    | Arrow of ty * ty

    and variable = Open of int | Solved of ty

    fun newTycon name = Tycon (name, ref ())
    fun atomic name = Apply (newTycon name, [])
    fun fresh level = Variable (ref (Open level))

    val int = atomic "int"
    val char = atomic "char"
    val string = atomic "string"
    val exn = atomic "exn"

    fun resolve (t as Variable cell) = (case !cell of Solved solution => resolve solution | Open _ => t)
      | resolve t = t

    (* Copies a type, passing its open variables and its parameters through `leaf`. *)
    fun rewrite leaf t =
      case resolve t of
        Apply (tycon, arguments) => Apply (tycon, map (rewrite leaf) arguments)
      | Record fields => Record (map (fn (label, t) => (label, rewrite leaf t)) fields)
      | Arrow (domain, range) => Arrow (rewrite leaf domain, rewrite leaf range)
      | t => leaf t

    fun substitute argument = rewrite (fn Parameter i => argument i | t => t)

    (* Gives each key one value, made from the number of keys before it. *)
    fun memo make =
      let val known = ref []
      in
        fn key =>
          case Lists.lookup (key, !known) of
            SOME value => value
          | NONE => let val value = make (length (!known)) in known := (key, value) :: !known; value end
      end

    fun instantiate level scheme = substitute (memo (fn _ => fresh level)) scheme

    (* An instance whose parameters equal nothing but themselves. *)
    fun rigid scheme = substitute (memo (fn i => atomic ("'" ^ str (chr (ord #"a" + i))))) scheme

    fun generalise level t =
      let
        val parameter = memo Parameter
        fun isLocal cell = case !cell of Open l => l > level | Solved _ => false
      in
        rewrite (fn t as Variable cell => if isLocal cell then parameter cell else t | t => t) t
      end

    fun show t =
      case resolve t of
        Apply (Tycon (name, _), []) => name
      | Apply (Tycon (name, _), arguments) => concat ["(", String.concatWith ", " (map show arguments), ") ", name]
      | Record fields => concat ["{", String.concatWith ", " (map (fn (l, t) => l ^ " : " ^ show t) fields), "}"]
      | Arrow (domain, range) => concat ["(", show domain, " -> ", show range, ")"]
      | _ => "_"

    exception Mismatch

    fun solve (cell, t) =
      let
        fun lower (leaf as Variable other) =
              (case (other = cell, !other, !cell) of
                 (false, Open own, Open level) => (other := Open (Int.min (own, level)); leaf)
               | _ => raise Mismatch)
          | lower leaf = leaf
      in
        cell := Solved (rewrite lower t)
      end

    fun pairwise f (x :: xs, y :: ys) = (f (x, y) : unit; pairwise f (xs, ys))
      | pairwise _ ([], []) = ()
      | pairwise _ _ = raise Mismatch

    fun equate (s, t) =
      case (resolve s, resolve t) of
        (Variable cell, t as Variable other) => if cell = other then () else solve (cell, t)
      | (Variable cell, t) => solve (cell, t)
      | (s, Variable cell) => solve (cell, s)
      | (Apply (c, ss), Apply (d, ts)) => if c = d then pairwise equate (ss, ts) else raise Mismatch
      | (Record ss, Record ts) =>
          pairwise (fn ((k, s), (l, t)) => if k = l then equate (s, t) else raise Mismatch) (ss, ts)
      | (Arrow (s1, s2), Arrow (t1, t2)) => (equate (s1, t1); equate (s2, t2))
      | _ => raise Mismatch

    fun unify (expected, found) =
      equate (expected, found) handle Mismatch => Error.fail ["expected ", show expected, ", found ", show found]
  end
