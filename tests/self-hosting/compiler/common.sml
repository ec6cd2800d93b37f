(* What every phase uses: errors, and a few list functions. *)

structure Error =
  struct
    type position = {file : string, line : int}

    (* A fault in the program, before and after its place is known. *)
    exception Error of string
    exception At of position * string

    fun fail words = raise Error (concat words)
    fun within position work = work () handle Error message => raise At (position, message)
  end

structure Lists =
  struct
    fun member (x, xs) = List.exists (fn y => y = x) xs

    fun numbered xs =
      let
        fun from (_, []) = []
          | from (i, x :: rest) = (i, x) :: from (i + 1, rest)
      in
        from (0, xs)
      end

    fun lookup (_, []) = NONE
      | lookup (key, (k, value) :: rest) = if k = key then SOME value else lookup (key, rest)

    fun concatMap f xs = List.concat (map f xs)

    (* Puts a record's fields in the order in which they are stored. *)
    fun sortFields fields =
      let
        fun insert (field, []) = [field]
          | insert (field as (label, _), sorted as (next as (other, _)) :: rest) =
              case String.compare (label, other) of
                LESS => field :: sorted
              | EQUAL => Error.fail ["the label ", label, " is repeated"]
              | GREATER => next :: insert (field, rest)
      in
        foldl insert [] fields
      end

    (* A tuple is the record whose labels are 1, 2, ... *)
    fun tupleFields xs = map (fn (i, x) => (Int.toString (i + 1), x)) (numbered xs)
  end
