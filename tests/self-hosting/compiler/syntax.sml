(* The syntax tree. The parser has already expanded tuples, lists, conditionals and clausal functions. *)

structure Syntax =
  struct
    type path = string list * string

    datatype ty =
      TVariable of string
    | TApply of ty list * path
    | TRecord of (string * ty) list
    | TArrow of ty * ty

    datatype constant = Int of int | Char of char | String of string

    datatype pat =
      PWild
    | PConstant of constant
    | PName of path
    | PApply of path * pat
    | PRecord of (string * pat) list
    | PAs of string * pat
    | PTyped of pat * ty

    (* The parameters and the name of a type that is being declared. *)
    type head = string list * string

    datatype spec =
      ValSpec of string * ty
    | TypeSpec of head * ty option

    datatype sigexp = SigName of string | Sig of spec list

    datatype exp =
      Constant of constant
    | Name of path
    | Record of (string * exp) list
    | Apply of exp * exp
    | Fn of (pat * exp) list
    | Case of exp list * (pat list * exp) list (* Matches several values at once. *)
    | Let of dec list * exp
    | Raise of exp
    | Handle of exp * (pat * exp) list
    | Typed of exp * ty

    and dec =
      Val of pat * exp
    | Fun of (string * exp) list
    | Type of head * ty
    | Datatype of (head * (string * ty option) list) list
    | Exception of string * ty option
    | Primitive of string * ty * string (* Binds a function of the runtime, given its C name. *)
    | Open of path
    | Structure of string * strexp
    | Signature of string * sigexp
    | Functor of string * string * sigexp * strexp
    | At of Error.position * dec

    and strexp =
      Struct of dec list
    | StructName of path
    | Instance of string * strexp
    | Ascribe of {body : strexp, interface : sigexp, isOpaque : bool}
  end
