datatype token = Number of int | Plus | Finish

fun isOperand token =
  case token of
      Number => true
    | Plus => false
    | Finish => false

val () = print (Bool.toString (isOperand Plus) ^ "\n")
