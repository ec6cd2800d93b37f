(* Arithmetic on integers of any size. *)

signature EXPRESSION =
sig
  datatype operator = Add | Subtract | Multiply | Divide | Power
  datatype t = Number of IntInf.int | Binary of t * operator * t

  (* Raised on text that is not an expression. *)
  exception Malformed of string

  val evaluate : t -> IntInf.int
end

structure Expression :> EXPRESSION =
struct
  datatype operator = Add | Subtract | Multiply | Divide | Power
  datatype t = Number of IntInf.int | Binary of t * operator * t

  exception Malformed of string

  fun meaning Add = IntInf.+
    | meaning Subtract = IntInf.-
    | meaning Multiply = IntInf.*
    | meaning Divide = IntInf.div
    | meaning Power = fn (base, exponent) => IntInf.pow (base, IntInf.toInt exponent)

  fun evaluate (Number n) = n
    | evaluate (Binary (left, operator, right)) = meaning operator (evaluate left, evaluate right)
end
