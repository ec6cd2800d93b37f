(* Constructors that allocate nothing, nested in each other and stored where the collector must find them. *)
datatype shape = Dot | Flag of bool * char | Name of string | Span of int * int * int | Box of real array | Pair of shape * shape

fun show Dot = "dot"
  | show (Flag (b, c)) = Bool.toString b ^ str c
  | show (Name s) = s
  | show (Span (a, b, c)) = Int.toString (a + b + c)
  | show (Box a) = Real.toString (Array.sub (a, 0))
  | show (Pair (a, b)) = "(" ^ show a ^ " " ^ show b ^ ")"

fun option _ NONE = "none"
  | option f (SOME x) = "some " ^ f x
fun list f xs = "[" ^ String.concatWith ", " (map f xs) ^ "]"

(* Through an array, so that the values exist at run time. *)
fun through xs =
  let val cells = Array.fromList xs
  in MLton.GC.collect (); Array.foldr op:: [] cells
  end

fun line f xs = print (list f (through xs) ^ "\n")
val n = length (CommandLine.arguments ())

val () = line show [Dot, Flag (n = 0, chr (n + 65)), Name (Int.toString n), Span (n, 1, 2), Box (Array.array (1, real n)),
                    Pair (Flag (n > 0, #"z"), Name "static")]
val () = line (option (option (option Int.toString))) [NONE, SOME NONE, SOME (SOME NONE), SOME (SOME (SOME n)), SOME (SOME (SOME (n - 1)))]
val () = line (option (list Int.toString)) [NONE, SOME [], SOME [n, n + 1]]
val () = line (option (option show)) [NONE, SOME NONE, SOME (SOME Dot), SOME (SOME (Flag (true, #"q"))), SOME (SOME (Name (str (chr (n + 66)))))]
val () = line (option (fn s => s)) [SOME "", NONE, SOME (Int.toString (n + 42))]

datatype even = Zero | Even of odd and odd = One | Odd of even
fun even 0 = Zero | even k = Even (odd (k - 1)) and odd 0 = One | odd k = Odd (even (k - 1))
fun depth Zero = 0 | depth (Even One) = 1 | depth (Even (Odd e)) = 2 + depth e
val () = line (Int.toString o depth) (List.tabulate (n + 6, even))
