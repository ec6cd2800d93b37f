(* Rewires a graph of every kind of object at random, beside a copy that holds only integers, and
   compares the two. Collections of both kinds fall between the steps. *)
datatype node =
    Leaf of int
  | Cell of int * node ref
  | Table of int * node array
  | Pairs of int * (int * node) array
  | Text of int * string
  | Big of int * IntInf.int
  | Thunk of int * (unit -> node)

val seed = ref 0w12345
fun random n = (seed := !seed * 0w1664525 + 0w1013904223; Word.toInt (Word.>> (!seed, 0w8)) mod n)

fun id (Leaf i) = i | id (Cell (i, _)) = i | id (Table (i, _)) = i | id (Pairs (i, _)) = i
  | id (Text (i, _)) = i | id (Big (i, _)) = i | id (Thunk (i, _)) = i

val steps = 20000
val edges : int array array = Array.array (steps + 1, Array.fromList [])
val roots = Array.array (200, Leaf 0)
fun anyRoot () = Array.sub (roots, random (Array.length roots))
fun text i = CharVector.tabulate (i mod 50, fn j => chr ((i + j) mod 256))
fun big i = IntInf.<< (IntInf.fromInt i, Word.fromInt (i mod 200))
fun anyLength () = case random 200 of 0 => 9000 | 1 => 700 | 2 => 65 | _ => 1 + random 8

fun make i =
  let
    val child = anyRoot ()
    fun withEdges n = (Array.update (edges, i, Array.array (n, id child)); n)
  in
    case random 7 of
      0 => Leaf i
    | 1 => (withEdges 1; Cell (i, ref child))
    | 2 => Table (i, Array.array (withEdges (anyLength ()), child))
    | 3 => Pairs (i, Array.array (withEdges (anyLength ()), (i, child)))
    | 4 => Text (i, text i)
    | 5 => Big (i, big i)
    | _ => (withEdges 1; Thunk (i, fn () => child))
  end

fun link (from, to) =
  let
    val model = Array.sub (edges, id from)
    fun slot () = let val k = random (Array.length model) in Array.update (model, k, id to); k end
  in
    case from of
      Cell (_, r) => (slot (); r := to)
    | Table (_, a) =>
        let val k = slot ()
        in
          Array.update (a, k, to);
          if k > 2 then
            ( ArraySlice.copy {src = ArraySlice.slice (a, k - 2, SOME 3), dst = a, di = 0}
            ; ArraySlice.copy {src = ArraySlice.slice (model, k - 2, SOME 3), dst = model, di = 0} )
          else ()
        end
    | Pairs (i, a) => Array.update (a, slot (), (i, to))
    | _ => ()
  end

fun check () =
  let
    val seen = Array.array (steps + 1, false)
    val count = ref 0
    fun expect ok = if ok then () else raise Fail "the graph differs from its model"
    fun visit node =
      let fun edge (k, to) = (expect (Array.sub (Array.sub (edges, id node), k) = id to); visit to)
      in
        if Array.sub (seen, id node) then ()
        else
          ( Array.update (seen, id node, true)
          ; count := !count + 1
          ; case node of
              Leaf _ => ()
            | Cell (_, r) => edge (0, !r)
            | Table (_, a) => Array.appi edge a
            | Pairs (i, a) => Array.appi (fn (k, (j, to)) => (expect (i = j); edge (k, to))) a
            | Text (i, s) => expect (s = text i)
            | Big (i, n) => expect (n = big i)
            | Thunk (_, f) => edge (0, f ()) )
      end
  in
    Array.app visit roots; print (Int.toString (!count) ^ " nodes\n")
  end

fun run i =
  if i > steps then ()
  else
    let val node = make i
    in
      link (anyRoot (), node);
      if random 4 = 0 then Array.update (roots, random (Array.length roots), node) else ();
      if i mod 3000 = 0 then MLton.GC.collect () else ();
      if i mod 2500 = 0 then check () else ();
      run (i + 1)
    end
val () = run 1
