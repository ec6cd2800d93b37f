(* First-order code: every function is closed, and every operand is a place or a constant. *)

structure Flat =
  struct
    datatype operand =
      Slot of int (* In the frame. Slot 0 holds the closure, and slot 1 the argument. *)
    | Captured of int (* A field of the closure. Field 0 holds the code. *)
    | Global of int
    | Int of int
    | String of int (* A position in the program's list of strings. *)
    | Code of int

    datatype exp =
      Operand of operand
    | Set of operand * exp * exp
    | Blocks of (operand * operand list) list * exp (* Makes records that may refer to each other. *)
    | Select of exp * int
    | Apply of operand * operand
    | Call of string * operand list
    | If of test * exp * exp
    | Raise of exp
    | Handle of {link : int, body : exp, caught : operand, handler : exp}

    and test = Same of exp * operand | IsBlock of exp | All of test list

    (* A handler's link takes this many slots, from the one that `link` names. *)
    val linkSlots = 3

    type function = {label : int, slots : int, body : exp}

    (* The first function is the top level. *)
    type program = {functions : function list, globals : int, strings : string list}
  end
