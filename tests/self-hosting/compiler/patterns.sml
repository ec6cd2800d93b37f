(* Checks patterns, and turns each into the tests that it makes and the variables that it binds. *)

structure Patterns :
  sig
    val constant : Syntax.constant -> Types.ty * Lambda.exp
    (* Takes the environment, the level, and patterns with the type and value that each must match. *)
    val elaborate : Env.env * int * (Syntax.pat * Types.ty * Lambda.exp) list
      -> {test : Lambda.test, variables : (string * Types.ty * Lambda.var) list, bindings : Lambda.binding list}
  end =
  struct
    open Syntax
    structure L = Lambda

    fun constant (Int n) = (Types.int, L.Int n)
      | constant (Char c) = (Types.char, L.Int (ord c))
      | constant (String s) = (Types.string, L.String s)

    fun constantTest (text as L.String _, value) = L.Same (L.Call ("equal", [value, text]), L.Int 1)
      | constantTest (number, value) = L.Same (value, number)

    (* Whether a name takes an argument, and its test, if it is a constructor. *)
    fun constructorTest (Env.Constructor {number, hasArgument = false}, value) =
          SOME (false, L.Same (value, L.Int number))
      | constructorTest (Env.Constructor {number, hasArgument = true}, value) =
          SOME (true, L.All [L.IsBlock value, L.Same (L.Select (value, 0), L.Int number)])
      | constructorTest (Env.Exception {identity, hasArgument}, value) =
          SOME (hasArgument, L.Same (L.Select (value, 0), L.Var identity))
      | constructorTest _ = NONE

    fun elaborate (env, level, columns) =
      let
        val tests = ref []
        val variables = ref []
        val bindings = ref []
        fun push (list, item) = list := item :: !list

        fun bind (name, t, value) =
          let val x = L.newVar ()
          in
            if List.exists (fn (other, _, _) => other = name) (!variables) then Error.fail [name, " is bound twice"]
            else (push (variables, (name, t, x)); push (bindings, L.Val (x, value)))
          end

        fun named (path, argument, t, value) =
          let
            val constructor =
              case Env.find "value" (env, path) of
                SOME (Env.Value (scheme, status)) =>
                  Option.map (fn test => (scheme, test)) (constructorTest (status, value))
              | _ => NONE
          in
            case (constructor, argument, path) of
              (SOME (scheme, (false, test)), NONE, _) =>
                (Types.unify (t, Types.instantiate level scheme); push (tests, test))
            | (SOME (scheme, (true, test)), SOME pat, _) =>
                let val domain = Types.fresh level
                in
                  Types.unify (Types.Arrow (domain, t), Types.instantiate level scheme);
                  push (tests, test);
                  match (pat, domain, L.Select (value, 1))
                end
            | (NONE, NONE, ([], name)) => bind (name, t, value)
            | _ => Error.fail [Token.describe (Token.Name path), " cannot be used so in a pattern"]
          end

        and match (PWild, _, _) = ()
          | match (PConstant c, t, value) =
              let val (own, code) = constant c in Types.unify (t, own); push (tests, constantTest (code, value)) end
          | match (PName path, t, value) = named (path, NONE, t, value)
          | match (PApply (path, argument), t, value) = named (path, SOME argument, t, value)
          | match (PAs (name, pat), t, value) = (bind (name, t, value); match (pat, t, value))
          | match (PTyped (pat, written), t, value) =
              (Types.unify (Env.typeOver [] env written, t); match (pat, t, value))
          | match (PRecord fields, t, value) =
              let val fields = Lists.sortFields (map (fn (label, pat) => (label, (pat, Types.fresh level))) fields)
              in
                Types.unify (t, Types.Record (map (fn (label, (_, t)) => (label, t)) fields));
                app (fn (i, (_, (pat, t))) => match (pat, t, L.Select (value, i))) (Lists.numbered fields)
              end
      in
        app match columns;
        {test = L.All (rev (!tests)), variables = !variables, bindings = !bindings}
      end
  end
