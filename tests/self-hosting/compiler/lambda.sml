(* The untyped language that elaboration produces: no modules, constructors or patterns remain.

   A constructor without an argument is its number, and one with an argument is the pair of its number
   and that argument. An exception is the pair of a reference, which identifies it, and its argument. *)

structure Lambda =
  struct
    type var = int

    datatype exp =
      Var of var
    | Int of int
    | String of string
    | Fn of var * exp
    | Apply of exp * exp
    | Let of binding * exp
    | If of test * exp * exp
    | Record of exp list
    | Select of exp * int
    | Call of string * exp list
    | Raise of exp
    | Handle of exp * var * exp

    (* `Same` compares machine words. *)
    and test = Same of exp * exp | IsBlock of exp | All of test list

    and binding =
      Val of var * exp
    | Rec of (var * var * exp) list (* Each function, its parameter and its body. *)

    val count = ref 0
    fun newVar () = (count := !count + 1; !count)

    fun lets (bindings, body) = foldr Let body bindings
    fun function body = let val x = newVar () in Fn (x, body (Var x)) end
  end
