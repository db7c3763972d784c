"""The numbers of DWARF 5 and of the GNU extensions to DWARF 4, by their names there. It is imported as `DW`."""

from typing import Final

TAG_formal_parameter: Final = 0x05
TAG_label: Final = 0x0A
TAG_lexical_block: Final = 0x0B
TAG_compile_unit: Final = 0x11
TAG_subroutine_type: Final = 0x15
TAG_unspecified_parameters: Final = 0x18
TAG_variant: Final = 0x19
TAG_inlined_subroutine: Final = 0x1D
TAG_module: Final = 0x1E
TAG_subrange_type: Final = 0x21
TAG_enumerator: Final = 0x28
TAG_subprogram: Final = 0x2E
TAG_variable: Final = 0x34
TAG_namespace: Final = 0x39
TAG_unspecified_type: Final = 0x3B
TAG_call_site: Final = 0x48
TAG_call_site_parameter: Final = 0x49
TAG_GNU_call_site: Final = 0x4109
TAG_GNU_call_site_parameter: Final = 0x410A

AT_location: Final = 0x02
AT_name: Final = 0x03
AT_byte_size: Final = 0x0B
AT_bit_size: Final = 0x0D
AT_stmt_list: Final = 0x10
AT_low_pc: Final = 0x11
AT_high_pc: Final = 0x12
AT_language: Final = 0x13
AT_discr: Final = 0x15
AT_discr_value: Final = 0x16
AT_import: Final = 0x18
AT_comp_dir: Final = 0x1B
AT_const_value: Final = 0x1C
AT_containing_type: Final = 0x1D
AT_default_value: Final = 0x1E
AT_inline: Final = 0x20
AT_lower_bound: Final = 0x22
AT_producer: Final = 0x25
AT_prototyped: Final = 0x27
AT_upper_bound: Final = 0x2F
AT_abstract_origin: Final = 0x31
AT_accessibility: Final = 0x32
AT_artificial: Final = 0x34
AT_calling_convention: Final = 0x36
AT_count: Final = 0x37
AT_data_member_location: Final = 0x38
AT_decl_file: Final = 0x3A
AT_decl_line: Final = 0x3B
AT_declaration: Final = 0x3C
AT_encoding: Final = 0x3E
AT_external: Final = 0x3F
AT_frame_base: Final = 0x40
AT_specification: Final = 0x47
AT_type: Final = 0x49
AT_virtuality: Final = 0x4C
AT_vtable_elem_location: Final = 0x4D
AT_ranges: Final = 0x55
AT_call_column: Final = 0x57
AT_call_file: Final = 0x58
AT_call_line: Final = 0x59
AT_explicit: Final = 0x63
AT_endianity: Final = 0x65
AT_main_subprogram: Final = 0x6A
AT_data_bit_offset: Final = 0x6B
AT_enum_class: Final = 0x6D
AT_linkage_name: Final = 0x6E
AT_addr_base: Final = 0x73
AT_reference: Final = 0x77
AT_rvalue_reference: Final = 0x78
AT_call_all_calls: Final = 0x7A
AT_call_return_pc: Final = 0x7D
AT_call_value: Final = 0x7E
AT_call_origin: Final = 0x7F
AT_call_tail_call: Final = 0x82
AT_noreturn: Final = 0x87
AT_alignment: Final = 0x88
AT_export_symbols: Final = 0x89
AT_deleted: Final = 0x8A
AT_GNU_vector: Final = 0x2107
AT_GNU_template_name: Final = 0x2110
AT_GNU_call_site_value: Final = 0x2111
AT_GNU_tail_call: Final = 0x2115
AT_GNU_all_call_sites: Final = 0x2117

FORM_addr: Final = 0x01
FORM_data4: Final = 0x06
FORM_block: Final = 0x09
FORM_sdata: Final = 0x0D
FORM_strp: Final = 0x0E
FORM_udata: Final = 0x0F
FORM_ref4: Final = 0x13
FORM_sec_offset: Final = 0x17
FORM_exprloc: Final = 0x18
FORM_flag_present: Final = 0x19
FORM_data1: Final = 0x0B
FORM_data2: Final = 0x05
FORM_data8: Final = 0x07

OP_addr: Final = 0x03
OP_deref: Final = 0x06
OP_const4u: Final = 0x0C
OP_const8u: Final = 0x0E
OP_constu: Final = 0x10
OP_dup: Final = 0x12
OP_and: Final = 0x1A
OP_div: Final = 0x1B
OP_minus: Final = 0x1C
OP_mul: Final = 0x1E
OP_or: Final = 0x21
OP_plus: Final = 0x22
OP_plus_uconst: Final = 0x23
OP_shl: Final = 0x24
OP_shr: Final = 0x25
OP_shra: Final = 0x26
OP_xor: Final = 0x27
OP_lit0: Final = 0x30
OP_reg0: Final = 0x50
OP_breg0: Final = 0x70
OP_regx: Final = 0x90
OP_fbreg: Final = 0x91
OP_bregx: Final = 0x92
OP_piece: Final = 0x93
OP_deref_size: Final = 0x94
OP_call_frame_cfa: Final = 0x9C
OP_bit_piece: Final = 0x9D
OP_implicit_value: Final = 0x9E
OP_form_tls_address: Final = 0x9B
OP_stack_value: Final = 0x9F
OP_entry_value: Final = 0xA3
OP_GNU_entry_value: Final = 0xF3

# What metadata gives by name, without its prefix.
TAGS: Final = {
    "array_type": 0x01, "class_type": 0x02, "enumeration_type": 0x04, "imported_declaration": 0x08, "member": 0x0D,
    "pointer_type": 0x0F, "reference_type": 0x10, "string_type": 0x12, "structure_type": 0x13, "typedef": 0x16,
    "union_type": 0x17, "variant": 0x19, "inheritance": 0x1C, "ptr_to_member_type": 0x1F, "set_type": 0x20,
    "base_type": 0x24, "const_type": 0x26, "friend": 0x2A, "namelist": 0x2B, "template_type_parameter": 0x2F,
    "template_value_parameter": 0x30, "variant_part": 0x33, "variable": 0x34, "volatile_type": 0x35,
    "restrict_type": 0x37, "imported_module": 0x3A, "unspecified_type": 0x3B, "rvalue_reference_type": 0x42,
    "template_alias": 0x43, "atomic_type": 0x47, "immutable_type": 0x4B, "GNU_template_template_param": 0x4106,
    "GNU_template_parameter_pack": 0x4107,
}  # fmt: skip
ENCODINGS: Final = {
    "address": 0x01, "boolean": 0x02, "complex_float": 0x03, "float": 0x04, "signed": 0x05, "signed_char": 0x06,
    "unsigned": 0x07, "unsigned_char": 0x08, "imaginary_float": 0x09, "signed_fixed": 0x0D, "unsigned_fixed": 0x0E,
    "decimal_float": 0x0F, "UTF": 0x10, "UCS": 0x11, "ASCII": 0x12,
}  # fmt: skip
CONVENTIONS: Final = {
    "normal": 0x01, "program": 0x02, "nocall": 0x03, "LLVM_AAPCS": 0xC3, "LLVM_Swift": 0xC8, "LLVM_PreserveMost": 0xC9,
    "LLVM_PreserveAll": 0xCA,
}  # fmt: skip
LANGUAGES: Final = {
    "C89": 0x01, "C": 0x02, "Ada83": 0x03, "C_plus_plus": 0x04, "Cobol74": 0x05, "Cobol85": 0x06, "Fortran77": 0x07,
    "Fortran90": 0x08, "Pascal83": 0x09, "Modula2": 0x0A, "Java": 0x0B, "C99": 0x0C, "Ada95": 0x0D, "Fortran95": 0x0E,
    "PLI": 0x0F, "ObjC": 0x10, "ObjC_plus_plus": 0x11, "UPC": 0x12, "D": 0x13, "Python": 0x14, "OpenCL": 0x15,
    "Go": 0x16, "Modula3": 0x17, "Haskell": 0x18, "C_plus_plus_03": 0x19, "C_plus_plus_11": 0x1A, "OCaml": 0x1B,
    "Rust": 0x1C, "C11": 0x1D, "Swift": 0x1E, "Julia": 0x1F, "Dylan": 0x20, "C_plus_plus_14": 0x21, "Fortran03": 0x22,
    "Fortran08": 0x23, "RenderScript": 0x24, "BLISS": 0x25, "Kotlin": 0x26, "Zig": 0x27, "Crystal": 0x28,
    "C_plus_plus_17": 0x2A, "C_plus_plus_20": 0x2B, "C17": 0x2C, "Fortran18": 0x2D, "Ada2005": 0x2E, "Ada2012": 0x2F,
    "HIP": 0x30, "Assembly": 0x31, "C_sharp": 0x32, "Mojo": 0x33, "Mips_Assembler": 0x8001,
}  # fmt: skip
