(* Closure conversion. A variable of the top level becomes a global. Any other variable that a function
   does not bind is added to its closure when the body first mentions it; the enclosing function must
   then supply it, and so may capture it in turn. *)

structure Closures : sig val convert : Lambda.binding list -> Flat.program end =
  struct
    open Flat
    structure L = Lambda

    fun take (counter, n) = let val first = !counter in counter := first + n; first end

    val functions : function list ref = ref []
    val strings : string list ref = ref []
    val stringCount = ref 0
    val globals : operand IntMap.map ref = ref IntMap.empty
    val globalCount = ref 0

    (* The function that is being converted. `captured` is in the order of the closure's fields. *)
    datatype frame = Frame of {slots : int ref, places : operand IntMap.map ref, captured : L.var list ref}

    fun newFrame () = Frame {slots = ref 2, places = ref IntMap.empty, captured = ref []}
    fun newSlots (Frame {slots, places = _, captured = _}, n) = take (slots, n)
    fun assign (places, x, place) = (places := IntMap.insert (!places, x, place); place)

    fun inFrame (frame as Frame {slots = _, places, captured = _}) x = assign (places, x, Slot (newSlots (frame, 1)))
    fun global x = assign (globals, x, Global (take (globalCount, 1)))

    fun locate (Frame {slots = _, places, captured}) x =
      case (IntMap.find (!places, x), IntMap.find (!globals, x)) of
        (SOME place, _) => place
      | (_, SOME place) => place
      | _ => (captured := !captured @ [x]; assign (places, x, Captured (length (!captured))))

    fun exp frame e =
      case e of
        L.Var x => Operand (locate frame x)
      | L.Int n => Operand (Int n)
      | L.String s => (strings := s :: !strings; Operand (String (take (stringCount, 1))))
      | L.Fn (x, body) => let val f = L.newVar () in exp frame (L.Let (L.Rec [(f, x, body)], L.Var f)) end
      | L.Apply (f, argument) => operand frame (f, fn f => operand frame (argument, fn argument => Apply (f, argument)))
      | L.Let (first, rest) => binding (frame, inFrame frame) (first, fn () => exp frame rest)
      | L.If (L.All [], yes, _) => exp frame yes
      | L.If (condition, yes, no) => If (test frame condition, exp frame yes, exp frame no)
      | L.Record [] => Operand (Int 0)
      | L.Record fields =>
          let val place = Slot (newSlots (frame, 1))
          in operands frame (fields, fn fields => Blocks ([(place, fields)], Operand place)) end
      | L.Select (record, i) => Select (exp frame record, i)
      | L.Call (symbol, arguments) => operands frame (arguments, fn arguments => Call (symbol, arguments))
      | L.Raise e => Raise (exp frame e)
      | L.Handle (body, x, handler) =>
          Handle { link = newSlots (frame, linkSlots), body = exp frame body
                 , caught = inFrame frame x, handler = exp frame handler }

    and operand frame (e, use) =
      case exp frame e of
        Operand simple => use simple
      | code => let val place = Slot (newSlots (frame, 1)) in Set (place, code, use place) end

    and operands _ ([], use) = use []
      | operands frame (e :: es, use) =
          operand frame (e, fn first => operands frame (es, fn rest => use (first :: rest)))

    and test frame (L.All tests) = All (map (test frame) tests)
      | test frame (L.IsBlock e) = IsBlock (exp frame e)
      | test frame (L.Same (left, right)) =
          case (exp frame left, exp frame right) of
            (left, Operand right) => Same (left, right)
          | _ => raise Fail "a test compares with a variable or a constant"

    (* `place` decides where a bound variable lives. *)
    and binding (frame, place) (L.Val (x, e), rest) = let val code = exp frame e in Set (place x, code, rest ()) end
      | binding (frame, place) (L.Rec group, rest) =
          let
            val placed = map (fn function as (f, _, _) => (place f, function)) group
            fun closure (place, function as (f, _, _)) = (place, Code f :: map (locate frame) (close function))
          in
            Blocks (map closure placed, rest ())
          end

    (* Converts a function, and returns the variables that it captures. *)
    and close (f, x, body) =
      let
        val frame as Frame {slots, places, captured} = newFrame ()
        val _ = (assign (places, f, Slot 0), assign (places, x, Slot 1))
        val code = exp frame body
      in
        functions := {label = f, slots = !slots, body = code} :: !functions;
        !captured
      end

    fun convert bindings =
      let
        val frame as Frame {slots, places = _, captured = _} = newFrame ()
        fun topLevel [] = Operand (Int 0)
          | topLevel (first :: rest) = binding (frame, global) (first, fn () => topLevel rest)
        val body = topLevel bindings
      in
        { functions = {label = 0, slots = !slots, body = body} :: !functions
        , globals = !globalCount, strings = rev (!strings) }
      end
  end
