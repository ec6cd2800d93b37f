(* Infers the types of expressions and core declarations, and translates them to Lambda as it goes. *)

structure Core :
  sig
    (* What a declaration binds, and the code that evaluates it. *)
    type result = (string * Env.entry) list * Lambda.binding list
    val declaration : Env.env * int -> Syntax.dec -> result
    val sequence : (Env.env -> Syntax.dec -> result) -> Env.env -> Syntax.dec list -> result
  end =
  struct
    open Syntax
    structure L = Lambda
    type result = (string * Env.entry) list * L.binding list

    fun applyName (Env.Variable f, argument) = L.Apply (L.Var f, argument)
      | applyName (Env.Constructor {number, hasArgument = _}, argument) = L.Record [L.Int number, argument]
      | applyName (Env.Exception {identity, hasArgument = _}, argument) = L.Record [L.Var identity, argument]
      | applyName (Env.Primitive {symbol, arity = 1}, argument) = L.Call (symbol, [argument])
      | applyName (Env.Primitive {symbol, arity = _}, L.Record arguments) = L.Call (symbol, arguments)
      | applyName (Env.Primitive {symbol, arity}, argument) =
          let val x = L.newVar ()
          in L.Let (L.Val (x, argument), L.Call (symbol, List.tabulate (arity, fn i => L.Select (L.Var x, i)))) end

    fun reference (Env.Variable x) = L.Var x
      | reference (Env.Constructor {number, hasArgument = false}) = L.Int number
      | reference (Env.Exception {identity, hasArgument = false}) = L.Record [L.Var identity, L.Record []]
      | reference status = L.function (fn argument => applyName (status, argument))

    fun raiseStandard (env, name) =
      let val (_, status) = Env.findValue (env, (["General"], name)) in L.Raise (reference status) end
    fun noMatch env = raiseStandard (env, "Match")

    (* The value restriction: only these may be generalised. *)
    fun isValue env e =
      case e of
        Constant _ => true
      | Name _ => true
      | Fn _ => true
      | Typed (e, _) => isValue env e
      | Record fields => List.all (fn (_, e) => isValue env e) fields
      | Apply (Name path, e) => (case Env.findValue (env, path) of (_, Env.Constructor _) => isValue env e | _ => false)
      | _ => false

    fun bindVariables close variables =
      map (fn (name, t, x) => Env.bind (name, Env.Value (close t, Env.Variable x))) variables
    fun monomorphic t = t

    fun sequence _ _ [] = ([], [])
      | sequence elaborate env (dec :: rest) =
          let
            val (bound, code) = elaborate env dec
            val (laterBound, laterCode) = sequence elaborate (Env.extend (env, bound)) rest
          in
            (bound @ laterBound, code @ laterCode)
          end

    fun datatypes env group =
      let
        val types = map (fn (head as (_, name), _) => Env.bind (name, Env.Type (Env.newType head))) group
        val env = Env.extend (env, types)
        fun constructors ((parameters, typeName), alternatives) =
          let
            val (_, result) = Env.findType (env, ([], typeName))
            fun constructor (number, (name, argument)) =
              Env.bind (name, Env.Value
                ( case argument of SOME t => Types.Arrow (Env.typeOver parameters env t, result) | NONE => result
                , Env.Constructor {number = number, hasArgument = isSome argument} ))
          in
            map constructor (Lists.numbered alternatives)
          end
      in
        types @ Lists.concatMap constructors group
      end

    fun newException env (name, argument) =
      let
        val identity = L.newVar ()
        val t = case argument of SOME t => Types.Arrow (Env.typeOver [] env t, Types.exn) | NONE => Types.exn
        val status = Env.Exception {identity = identity, hasArgument = isSome argument}
      in
        ([Env.bind (name, Env.Value (t, status))], [L.Val (identity, L.Call ("ref", [L.String name]))])
      end

    fun primitive env (name, t, symbol) =
      let val arity = case t of TArrow (TRecord fields, _) => length fields | _ => 1
      in Env.bind (name, Env.Value (Env.scheme env t, Env.Primitive {symbol = symbol, arity = arity})) end

    (* Checks that `e` has type `t`, and returns its code. *)
    fun check (context as (env, level)) (e, t) =
      case e of
        Constant c => let val (own, code) = Patterns.constant c in Types.unify (t, own); code end
      | Name path => reference (lookup context (path, t))
      | Record fields => record context (fields, t)
      | Apply (Name path, argument) =>
          let val domain = Types.fresh level
          in applyName (lookup context (path, Types.Arrow (domain, t)), check context (argument, domain)) end
      | Apply (function, argument) =>
          let val domain = Types.fresh level
          in L.Apply (check context (function, Types.Arrow (domain, t)), check context (argument, domain)) end
      | Fn rules =>
          let val (domain, range) = (Types.fresh level, Types.fresh level)
          in
            Types.unify (t, Types.Arrow (domain, range));
            L.function (fn x => matchOne context ((domain, x), rules, range, noMatch env))
          end
      | Case (subjects, rules) =>
          let
            fun subject e = let val t = Types.fresh level in (t, L.newVar (), check context (e, t)) end
            val subjects = map subject subjects
          in
            L.lets ( map (fn (_, x, code) => L.Val (x, code)) subjects
                   , match context (map (fn (t, x, _) => (t, L.Var x)) subjects, rules, t, noMatch env) )
          end
      | Let (decs, body) =>
          let val (bound, code) = sequence (fn env => declaration (env, level)) env decs
          in L.lets (code, check (Env.extend (env, bound), level) (body, t)) end
      | Raise e => L.Raise (check context (e, Types.exn))
      | Handle (body, rules) =>
          let val x = L.newVar ()
          in
            L.Handle (check context (body, t), x, matchOne context ((Types.exn, L.Var x), rules, t, L.Raise (L.Var x)))
          end
      | Typed (e, written) => (Types.unify (t, Env.typeOver [] env written); check context (e, t))

    and lookup (env, level) (path, t) =
      let val (scheme, status) = Env.findValue (env, path)
      in Types.unify (t, Types.instantiate level scheme); status end

    (* Fields are evaluated in the order written, and stored in the order of their labels. *)
    and record (context as (_, level)) (fields, t) =
      let
        val fields = map (fn (label, e) => (label, (e, Types.fresh level, L.newVar ()))) fields
        val stored = Lists.sortFields fields
        val () = Types.unify (t, Types.Record (map (fn (label, (_, t, _)) => (label, t)) stored))
        fun code (_, (e, t, _)) = check context (e, t)
        fun var (_, (_, _, x)) = x
      in
        if map var fields = map var stored then L.Record (map code fields)
        else L.lets (map (fn field => L.Val (var field, code field)) fields, L.Record (map (L.Var o var) stored))
      end

    and matchOne context (subject, rules, result, otherwise) =
      match context ([subject], map (fn (pat, body) => ([pat], body)) rules, result, otherwise)

    (* Tries the rules one after another. *)
    and match _ (_, [], _, otherwise) = otherwise
      | match (env, level) (subjects, (patterns, body) :: rules, result, otherwise) =
          let
            fun columns (pat :: patterns, (t, value) :: subjects) = (pat, t, value) :: columns (patterns, subjects)
              | columns ([], []) = []
              | columns _ = Error.fail ["the clauses have different numbers of parameters"]
            val {test, variables, bindings} = Patterns.elaborate (env, level, columns (patterns, subjects))
            val code = check (Env.extend (env, bindVariables monomorphic variables), level) (body, result)
          in
            L.If (test, L.lets (bindings, code), match (env, level) (subjects, rules, result, otherwise))
          end

    and value (env, level) (pat, e) =
      let
        val inner = if isValue env e then level + 1 else level
        val (t, x) = (Types.fresh inner, L.newVar ())
        val {test, variables, bindings} = Patterns.elaborate (env, inner, [(pat, t, L.Var x)])
        val code = check (env, inner) (e, t)
        val guard =
          case test of
            L.All [] => []
          | _ => [L.Val (L.newVar (), L.If (test, L.Record [], raiseStandard (env, "Bind")))]
      in
        (bindVariables (Types.generalise level) variables, L.Val (x, code) :: guard @ bindings)
      end

    and functions (env, level) group =
      let
        val group = map (fn (name, e) => ((name, Types.fresh (level + 1), L.newVar ()), e)) group
        val variables = map (fn (variable, _) => variable) group
        val inner = (Env.extend (env, bindVariables monomorphic variables), level + 1)
        fun define ((name, t, f), e) =
          case check inner (e, t) of L.Fn (x, body) => (f, x, body) | _ => Error.fail [name, " is not a function"]
        val code = L.Rec (map define group)
      in
        (bindVariables (Types.generalise level) variables, [code])
      end

    and declaration (context as (env, _)) dec =
      case dec of
        Val binding => value context binding
      | Fun group => functions context group
      | Type ((parameters, name), t) =>
          ([Env.bind (name, Env.Type (length parameters, Env.typeOver parameters env t))], [])
      | Datatype group => (datatypes env group, [])
      | Exception binding => newException env binding
      | Primitive binding => ([primitive env binding], [])
      | Open path => (StringMap.toList (Env.findStructure (env, path)), [])
      | At (position, dec) => Error.within position (fn () => declaration context dec)
      | _ => Error.fail ["a module cannot be declared inside an expression"]
  end
