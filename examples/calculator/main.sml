(* Evaluates each argument of the command. *)

fun answer (text : string) : string =
  IntInf.toString (Expression.evaluate (Parser.parse text))
  handle Expression.Malformed why => "error: " ^ why
       | Div => "error: division by zero"
       | Overflow => "error: the exponent is too large"

val () = app (fn text => print (text ^ " = " ^ answer text ^ "\n")) (CommandLine.arguments ())
