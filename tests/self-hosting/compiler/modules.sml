(* Structures, signatures and functors, none of which exists at run time: a structure is an environment,
   and a functor's body is elaborated afresh at each application. *)

structure Modules : sig val program : Syntax.dec list -> Lambda.binding list end =
  struct
    open Syntax

    (* A signature is its specifications, and the environment in which they were written. *)
    fun sigexp (env, Sig specs) = (specs, env)
      | sigexp (env, SigName name) =
          case Env.find "signature" (env, ([], name)) of
            SOME (Env.Signature meaning) => meaning
          | _ => Env.unbound ("signature", ([], name))

    (* The members that the specifications describe, given how to treat a type that they leave open. *)
    fun members (specs, env) actual openType =
      let
        fun member (env, ValSpec (name, t)) =
              let val (_, status) = Env.findValue (actual, ([], name))
              in (name, Env.Value (Env.scheme env t, status)) end
          | member (_, TypeSpec (head as (_, name), NONE)) = (name, Env.Type (openType head))
          | member (env, TypeSpec ((parameters, name), SOME t)) =
              (name, Env.Type (length parameters, Env.typeOver parameters env t))

        fun from (_, []) = []
          | from (env, spec :: rest) =
              let val first = member (env, spec) in first :: from (Env.extend (env, [Env.bind first]), rest) end
      in
        from (env, specs)
      end

    fun checkMember actual (name, entry) =
      (case entry of
         Env.Value (specified, _) =>
           let val (scheme, _) = Env.findValue (actual, ([], name))
           in Types.unify (Types.rigid specified, Types.instantiate 0 scheme) end
       | Env.Type (arity, specified) =>
           let
             val (actualArity, definition) = Env.findType (actual, ([], name))
             val applied = Types.substitute (Types.memo (fn _ => Types.atomic "'a"))
           in
             if arity = actualArity then Types.unify (applied specified, applied definition)
             else Error.fail ["wrong number of parameters"]
           end
       | _ => ())
      handle Error.Error message => Error.fail [name, " does not match its specification: ", message]

    fun ascribe (actual, interface, isOpaque) =
      let
        fun realised (parameters, name) =
          let val (_, definition) = Env.findType (actual, ([], name)) in (length parameters, definition) end
        val transparent = members interface actual realised
      in
        app (checkMember actual) transparent;
        Env.fromList (map Env.bind (if isOpaque then members interface actual Env.newType else transparent))
      end

    fun strexp env (Struct decs) =
          let val (bound, code) = Core.sequence declaration env decs in (Env.fromList bound, code) end
      | strexp env (StructName path) = (Env.findStructure (env, path), [])
      | strexp env (Ascribe {body, interface, isOpaque}) =
          let val (actual, code) = strexp env body in (ascribe (actual, sigexp (env, interface), isOpaque), code) end
      | strexp env (Instance (name, argument)) =
          case Env.find "functor" (env, ([], name)) of
            SOME (Env.Functor {parameter, interface, body, env = home}) =>
              let
                val (actual, argumentCode) = strexp env argument
                val formal = Env.Structure (ascribe (actual, sigexp (home, interface), false))
                val (result, bodyCode) = strexp (Env.extend (home, [Env.bind (parameter, formal)])) body
              in
                (result, argumentCode @ bodyCode)
              end
          | _ => Env.unbound ("functor", ([], name))

    and declaration env (Structure (name, body)) =
          let val (members, code) = strexp env body in ([Env.bind (name, Env.Structure members)], code) end
      | declaration env (Signature (name, body)) = ([Env.bind (name, Env.Signature (sigexp (env, body)))], [])
      | declaration env (Functor (name, parameter, interface, body)) =
          ([Env.bind (name, Env.Functor {parameter = parameter, interface = interface, body = body, env = env})], [])
      | declaration env (At (position, dec)) = Error.within position (fn () => declaration env dec)
      | declaration env dec = Core.declaration (env, 0) dec

    fun program decs = let val (_, code) = Core.sequence declaration Env.initial decs in code end
  end
