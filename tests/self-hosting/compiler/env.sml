(* Static environments, and the meaning of written types. One map holds every kind of name. *)

structure Env =
  struct
    datatype status =
      Variable of Lambda.var
    | Constructor of {number : int, hasArgument : bool}
    | Exception of {identity : Lambda.var, hasArgument : bool}
    | Primitive of {symbol : string, arity : int}

    datatype entry =
      Value of Types.ty * status
    | Type of int * Types.ty (* The number of parameters, and the definition. *)
    | Structure of entry StringMap.map
    | Signature of Syntax.spec list * entry StringMap.map
    | Functor of {parameter : string, interface : Syntax.sigexp, body : Syntax.strexp, env : entry StringMap.map}

    type env = entry StringMap.map

    fun key (kind, name) = kind ^ " " ^ name

    fun kind (Value _) = "value"
      | kind (Type _) = "type"
      | kind (Structure _) = "structure"
      | kind (Signature _) = "signature"
      | kind (Functor _) = "functor"

    (* A declaration's result is a list of these. *)
    fun bind (name, entry) = (key (kind entry, name), entry)
    fun extend (env, bound) = foldl (fn ((key, entry), env) => StringMap.insert (env, key, entry)) env bound
    fun fromList bound = extend (StringMap.empty, bound)

    fun unbound (kind, path) = Error.fail ["unbound ", kind, " ", Token.describe (Token.Name path)]

    fun find kind (env, ([], name)) = StringMap.find (env, key (kind, name))
      | find kind (env, (first :: path, name)) = find kind (findStructure (env, ([], first)), (path, name))

    and findStructure (env, path) =
      case find "structure" (env, path) of SOME (Structure env) => env | _ => unbound ("structure", path)

    fun findValue (env, path) = case find "value" (env, path) of SOME (Value v) => v | _ => unbound ("value", path)
    fun findType (env, path) = case find "type" (env, path) of SOME (Type t) => t | _ => unbound ("type", path)

    (* `variable` gives the meaning of a type variable. *)
    fun elaborateType variable env =
      let
        fun meaning (Syntax.TVariable name) = variable name
          | meaning (Syntax.TArrow (domain, range)) = Types.Arrow (meaning domain, meaning range)
          | meaning (Syntax.TRecord fields) = Types.Record (Lists.sortFields (map (fn (l, t) => (l, meaning t)) fields))
          | meaning (Syntax.TApply (arguments, path)) =
              let
                val (arity, body) = findType (env, path)
                val arguments = map meaning arguments
              in
                if length arguments = arity then Types.substitute (fn i => List.nth (arguments, i)) body
                else Error.fail ["wrong number of arguments for the type ", Token.describe (Token.Name path)]
              end
      in
        meaning
      end

    (* A type in which only these variables may occur. *)
    fun typeOver parameters =
      elaborateType (fn name =>
        case List.find (fn (_, parameter) => parameter = name) (Lists.numbered parameters) of
          SOME (i, _) => Types.Parameter i
        | NONE => Error.fail ["unbound type variable ", name])

    (* A type whose variables are all quantified. *)
    fun scheme env = elaborateType (Types.memo Types.Parameter) env

    fun newType (parameters, name) =
      let val arity = length parameters
      in (arity, Types.Apply (Types.newTycon name, List.tabulate (arity, Types.Parameter))) end

    val initial =
      fromList (map (fn (name, definition) => bind (name, Type definition))
        [ ("int", (0, Types.int)), ("char", (0, Types.char)), ("string", (0, Types.string)), ("exn", (0, Types.exn))
        , ("unit", (0, Types.Record [])), ("ref", newType (["'a"], "ref")) ])
  end
