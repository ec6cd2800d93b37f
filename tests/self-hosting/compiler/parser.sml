(* Recursive descent, with precedence climbing for the standard infix operators. *)

structure Parser : sig val program : (Token.token * Error.position) list -> Syntax.dec list end =
  struct
    open Syntax
    open Stream

    val levels =
      [ (7, ["*", "div", "mod"]), (6, ["+", "-", "^"]), (5, ["::", "@"]), (4, ["=", "<>", "<", "<=", ">", ">="])
      , (3, [":=", "o"]) ]
    fun precedence name =
      Option.map (fn (level, _) => level) (List.find (fn (_, names) => Lists.member (name, names)) levels)
    fun isInfix (path, name) = null path andalso isSome (precedence name)
    fun isRightAssociative level = level = 5

    fun simple name : path = ([], name)
    fun tuple _ [only] = only
      | tuple record items = record (Lists.tupleFields items)
    fun acceptName name = peek () = Token.Name (simple name) andalso (advance (); true)

    fun constant () =
      case peek () of
        Token.Int n => (advance (); SOME (Int n))
      | Token.Char c => (advance (); SOME (Char c))
      | Token.String s => (advance (); SOME (String s))
      | _ => NONE

    fun nonfixName () =
      case peek () of
        Token.Name path => if isInfix path then NONE else (advance (); SOME path)
      | Token.Key "op" => SOME (simple (name ()))
      | _ => NONE

    (* Types. *)

    fun ty () =
      let
        fun factors () = applied (typeArguments ()) :: (if acceptName "*" then factors () else [])
        val domain = tuple TRecord (factors ())
      in
        if accept "->" then TArrow (domain, ty ()) else domain
      end

    and typeArguments () =
      case peek () of
        Token.TypeVariable name => (advance (); [TVariable name])
      | Token.Key "(" => (advance (); commaList ")" ty)
      | Token.Key "{" => (advance (); [TRecord (commaList "}" (fn () => (name (), after ":" ty)))])
      | _ => []

    and applied arguments =
      case (nonfixName (), arguments) of
        (SOME path, _) => applied [TApply (arguments, path)]
      | (NONE, [only]) => only
      | (NONE, _) => expected "a type"

    fun head () =
      let
        fun parameter (TVariable name) = name
          | parameter _ = expected "only type variables before the name"
      in
        (map parameter (typeArguments ()), name ())
      end

    (* Patterns. *)

    fun consPattern (first, rest) = PApply (simple "::", tuple PRecord [first, rest])

    fun atomicPattern () =
      if accept "_" then SOME PWild
      else if accept "(" then SOME (tuple PRecord (commaList ")" pattern))
      else if accept "[" then SOME (foldr consPattern (PName (simple "nil")) (commaList "]" pattern))
      else if accept "{" then SOME (PRecord (commaList "}" fieldPattern))
      else case constant () of SOME c => SOME (PConstant c) | NONE => Option.map PName (nonfixName ())

    and fieldPattern () =
      let val label = name () in (label, if accept "=" then pattern () else PName (simple label)) end

    and pattern () =
      let
        val first =
          case (atomicPattern (), atomicPattern ()) of
            (SOME (PName constructor), SOME argument) => PApply (constructor, argument)
          | (SOME only, NONE) => only
          | _ => expected "a pattern"
      in
        case (first, peek ()) of
          (PName ([], name), Token.Key "as") => PAs (name, after "as" pattern)
        | (_, Token.Key ":") => PTyped (first, after ":" ty)
        | _ => if acceptName "::" then consPattern (first, pattern ()) else first
      end

    (* Expressions and declarations. *)

    fun variable name = Name (simple name)
    fun binary (operator, left, right) = Apply (variable operator, tuple Record [left, right])
    fun conditional (test, yes, no) = Case ([test], [([PName (simple "true")], yes), ([PWild], no)])

    fun sequence [last] = last
      | sequence (first :: rest) = Case ([first], [([PWild], sequence rest)])
      | sequence [] = Record []

    (* `fun f p q = e | ...` is `fn x => fn y => case (x, y) of (p, q) => e | ...`. No program can write these names. *)
    fun curried (clauses as (patterns, _) :: _) =
          let
            val parameters = map (fn (label, _) => simple label) (Lists.tupleFields patterns)
            fun abstract (parameter, body) = Fn [(PName parameter, body)]
          in
            if null patterns then expected "a parameter"
            else foldr abstract (Case (map Name parameters, clauses)) parameters
          end
      | curried [] = expected "a clause"

    fun infixOperator () =
      case peek () of
        Token.Name ([], name) => Option.map (fn level => (name, level)) (precedence name)
      | Token.Key "=" => Option.map (fn level => ("=", level)) (precedence "=")
      | _ => NONE

    fun spec () =
      if accept "val" then SOME (ValSpec (name (), after ":" ty))
      else optional "type" (fn () => TypeSpec (head (), optional "=" ty))

    fun sigexp () = if accept "sig" then Sig (closedBy "end" (many spec)) else SigName (name ())

    (* Reads an optional signature constraint, and returns the function that applies it. *)
    fun constraint () =
      let fun ascribe (isOpaque, interface) body = Ascribe {body = body, interface = interface, isOpaque = isOpaque}
      in
        if accept ":" then ascribe (false, sigexp ())
        else if accept ":>" then ascribe (true, sigexp ())
        else fn body => body
      end

    fun constructor () = (name (), optional "of" ty)

    fun primitive () =
      case (name (), after ":" ty, after "=" constant) of
        (name, t, SOME (String symbol)) => Primitive (name, t, symbol)
      | _ => expected "the name of a C function"

    fun atom () =
      if accept "(" then SOME (tuple Record (commaList ")" statements))
      else if accept "[" then SOME (foldr (fn (x, xs) => binary ("::", x, xs)) (variable "nil") (commaList "]" exp))
      else if accept "{" then SOME (Record (commaList "}" (fn () => (name (), after "=" exp))))
      else if accept "let" then SOME (closedBy "end" (Let (many dec, after "in" statements)))
      else case constant () of SOME c => SOME (Constant c) | NONE => Option.map Name (nonfixName ())

    and statements () = sequence (separated ";" exp)

    and application () =
      case many atom of
        function :: arguments => foldl (fn (argument, f) => Apply (f, argument)) function arguments
      | [] => expected "an expression"

    and infixes least =
      let
        fun extend left =
          case infixOperator () of
            SOME (name, level) =>
              if level < least then left
              else
                let val right = (advance (); infixes (if isRightAssociative level then level else level + 1))
                in extend (binary (name, left, right)) end
          | NONE => left
      in
        extend (application ())
      end

    and operand () =
      if accept "fn" then Fn (rules ())
      else if accept "case" then Case ([exp ()], map (fn (pat, body) => ([pat], body)) (after "of" rules))
      else if accept "if" then conditional (exp (), after "then" exp, after "else" exp)
      else if accept "raise" then Raise (exp ())
      else let val e = infixes 0 in if accept ":" then Typed (e, ty ()) else e end

    and conjunction () =
      let val left = operand ()
      in if accept "andalso" then conditional (left, conjunction (), variable "false") else left end

    and disjunction () =
      let val left = conjunction ()
      in if accept "orelse" then conditional (left, variable "true", disjunction ()) else left end

    and exp () = let val e = disjunction () in if accept "handle" then Handle (e, rules ()) else e end

    and rules () = separated "|" (fn () => (pattern (), after "=>" exp))

    and function () =
      let
        val function = name ()
        fun clause () =
          case (many atomicPattern, optional ":" ty, after "=" exp) of
            (patterns, SOME result, body) => (patterns, Typed (body, result))
          | (patterns, NONE, body) => (patterns, body)
        fun nextClause () = if acceptName function then clause () else expected function
      in
        (function, curried (clause () :: many (fn () => optional "|" nextClause)))
      end

    and strexp () =
      if accept "struct" then Struct (closedBy "end" (many dec))
      else
        case (path (), accept "(") of
          (([], name), true) => Instance (name, closedBy ")" (strexp ()))
        | (path, false) => StructName path
        | _ => expected "a functor's name to be unqualified"

    and definition () = let val constrain = constraint () in constrain (after "=" strexp) end

    and dec () =
      let
        val start = position ()
        fun parse body = (advance (); SOME (At (start, body ())))
      in
        case peek () of
          Token.Key "val" => parse (fn () => Val (pattern (), after "=" exp))
        | Token.Key "fun" => parse (fn () => Fun (separated "and" function))
        | Token.Key "type" => parse (fn () => Type (head (), after "=" ty))
        | Token.Key "datatype" =>
            parse (fn () => Datatype (separated "and" (fn () => (head (), (expect "="; separated "|" constructor)))))
        | Token.Key "exception" => parse (Exception o constructor)
        | Token.Key "external" => parse primitive
        | Token.Key "open" => parse (Open o path)
        | Token.Key "structure" => parse (fn () => Structure (name (), definition ()))
        | Token.Key "signature" => parse (fn () => Signature (name (), after "=" sigexp))
        | Token.Key "functor" =>
            parse (fn () => Functor (name (), after "(" name, closedBy ")" (after ":" sigexp), definition ()))
        | _ => NONE
      end

    fun program tokens =
      let val decs = (remaining := tokens; many dec)
      in if peek () = Token.End then decs else expected "a declaration" end
  end
