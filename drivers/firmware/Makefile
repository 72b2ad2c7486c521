# Builds and flashes the sketch with Debian's gcc-avr, avr-libc, arduino-core-avr and avrdude.
ARDUINO ?= /usr/share/arduino/hardware/arduino/avr
BUILD ?= build
# A Nano with the old boot loader needs 57600.
UPLOAD_BAUD ?= 115200

CORE := $(ARDUINO)/cores/arduino
CORE_FILES := main.cpp abi.cpp Print.cpp HardwareSerial.cpp HardwareSerial0.cpp \
  hooks.c wiring.c wiring_analog.c wiring_digital.c
FLAGS := -mmcu=atmega328p -DF_CPU=16000000L -DARDUINO=10807 -DARDUINO_ARCH_AVR -DDECIMAL_DIG=__DECIMAL_DIG__ \
  -Os -ffunction-sections -fdata-sections -I$(CORE) -I$(ARDUINO)/variants/standard
CXX_FLAGS := $(FLAGS) -std=gnu++11 -fno-exceptions -fno-threadsafe-statics

$(BUILD)/SurefootFirmata.hex: $(BUILD)/SurefootFirmata.elf
	avr-objcopy -O ihex -R .eeprom $< $@

$(BUILD)/SurefootFirmata.elf: $(BUILD)/sketch.o $(CORE_FILES:%=$(BUILD)/%.o)
	avr-gcc $(FLAGS) -Wl,--gc-sections -o $@ $^

$(BUILD)/sketch.o: SurefootFirmata/SurefootFirmata.ino | $(BUILD)
	avr-g++ $(CXX_FLAGS) -Wall -Wextra -Werror -x c++ -c -o $@ $<

$(BUILD)/%.cpp.o: $(CORE)/%.cpp | $(BUILD)
	avr-g++ $(CXX_FLAGS) -c -o $@ $<

$(BUILD)/%.c.o: $(CORE)/%.c | $(BUILD)
	avr-gcc $(FLAGS) -c -o $@ $<

$(BUILD):
	mkdir -p $@

.PHONY: flash
flash: $(BUILD)/SurefootFirmata.hex
	$(if $(PORT),,$(error Name the board's port, as in: make flash PORT=/dev/ttyACM0))
	avrdude -p atmega328p -c arduino -P $(PORT) -b $(UPLOAD_BAUD) -D -U flash:w:$<:i
