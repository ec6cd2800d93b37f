(* Parses by precedence climbing. Each function returns what it has read, and the tokens after that. *)

structure Parser :> sig val parse : string -> Expression.t end =
struct
  structure E = Expression
  structure L = Lexer

  (* An operator, its precedence, and the least precedence within its right operand. *)
  fun operator (L.Symbol #"+") = SOME (E.Add, 1, 2)
    | operator (L.Symbol #"-") = SOME (E.Subtract, 1, 2)
    | operator (L.Symbol #"*") = SOME (E.Multiply, 2, 3)
    | operator (L.Symbol #"/") = SOME (E.Divide, 2, 3)
    | operator (L.Symbol #"^") = SOME (E.Power, 3, 3)
    | operator _ = NONE

  fun atom (L.Number n :: rest) = (E.Number n, rest)
    | atom (L.Symbol #"(" :: rest) =
        (case expression 0 rest of
             (inner, L.Symbol #")" :: after) => (inner, after)
           | _ => raise E.Malformed "expected )")
    | atom _ = raise E.Malformed "expected a number"

  and expression least tokens = extend least (atom tokens)

  and extend _ (left, []) = (left, [])
    | extend least (left, tokens as next :: rest) =
        case Option.mapPartial (Option.filter (fn (_, level, _) => level >= least)) (operator next) of
            NONE => (left, tokens)
          | SOME (which, _, inner) =>
              let val (right, after) = expression inner rest
              in extend least (E.Binary (left, which, right), after)
              end

  fun parse text =
    case expression 0 (L.tokens text) of
        (whole, []) => whole
      | _ => raise E.Malformed "expected an operator"
end
